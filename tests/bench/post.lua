-- Sends each request of a file in turn, so that none repeats soon. Each stands after a line with its length.
local requests, turn = {}, 0

function init(args)
  local file = io.open(args[1], "rb")
  for length in file:lines() do
    requests[#requests + 1] = file:read(tonumber(length))
  end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end

function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  io.write(string.format("%f %f %d\n", summary.requests / summary.duration * 1e6, latency:percentile(99) / 1000, failed))
end
