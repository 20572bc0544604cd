# Debian 13, or an image like it.
ARG BASE=debian:trixie-slim

FROM ${BASE} AS build
RUN apt-get update -qq && apt-get install -y -qq --no-install-recommends make
WORKDIR /src
COPY tests/tools/need tests/tools/need
RUN sh tests/tools/need build
COPY Makefile ./
COPY lib lib
COPY server server
RUN make && strip build/catenc

FROM ${BASE}
RUN apt-get update -qq \
 && apt-get install -y -qq --no-install-recommends libmicrohttpd12t64 libcjson1 libcsv3 libmurmurhash2 libutf8proc3 zlib1g \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/* \
 && install -d -o 10001 -g 0 -m 775 /data
COPY --from=build /src/build/catenc /usr/local/bin/catenc
ENV CATENC_HOST=0.0.0.0 CATENC_DATA_DIR=/data
USER 10001:0
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=5s CMD ["catenc", "health"]
ENTRYPOINT ["catenc"]
CMD ["serve"]
