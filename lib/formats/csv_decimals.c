/* Which decimal mark each column of a CSV file uses. */
#include "formats/csv_survey.h"

enum { SURVEY_BYTES = 1 << 20, SAW_POINT = 1, SAW_COMMA = 2 };

typedef struct {
    decimal_style *seen; /* holds SAW_ bits until the look ends */
    size_t width;
} evidence;

static void note_evidence(void *context, size_t column, catenc_text cell) {
    const evidence *found = context;
    const char mark = numeral_evidence(cell);
    if (mark && column < found->width)
        found->seen[column] |= mark == '.' ? SAW_POINT : SAW_COMMA;
}

static decimal_style style_from(unsigned in_column, unsigned in_file, char delimiter) {
    const unsigned seen = in_column ? in_column : in_file;
    /* Between commas, "1,2" is as likely to be a list as a number. */
    if (delimiter == ',')
        return seen == SAW_POINT ? DECIMAL_POINT : DECIMAL_LIKELY_POINT;
    if (seen == SAW_POINT)
        return DECIMAL_POINT;
    if (seen == SAW_COMMA && (in_column || delimiter == ';'))
        return DECIMAL_COMMA;
    return seen || delimiter == ';' ? DECIMAL_UNDECIDED : DECIMAL_LIKELY_POINT;
}

bool csv_find_decimal_styles(decimal_style *out, size_t width, const csv_layout *layout) {
    const size_t left = (size_t)(layout->bytes.text.data + layout->bytes.text.length - layout->header.at);
    unsigned in_file = 0;
    memset(out, 0, width * sizeof *out);
    const bool complete =
        csv_visit_cells(layout, layout->header, layout->header.at + (left < SURVEY_BYTES ? left : SURVEY_BYTES),
                        note_evidence, &(evidence){out, width});
    for (size_t i = 0; i < width; i++)
        in_file |= out[i];
    for (size_t i = 0; i < width; i++)
        out[i] = style_from(out[i], in_file, layout->delimiter);
    return complete;
}
