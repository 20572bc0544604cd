/* The one chooser behind `auto` and suggest. */
#pragma once

#include "fit/evidence.h"
#include "fit/source.h"

enum { MOST_CHOSEN = 4 };

typedef struct {
    catenc_text name;
    const source *counted;
    bool is_numeric;  /* and so may pass through */
    bool must_encode; /* the user has said that it holds categories */
    const target_spec *target;
    uint64_t rows;
    const option_value *learner;
} candidate;

typedef struct {
    const char *encoders[MOST_CHOSEN]; /* each as the JSON that "encoder" takes */
    size_t count;
    catenc_text column;
    char reason[1024]; /* without its full stop */
    column_evidence evidence;
    bool may_cross;
} choice;

/* False when memory runs out. */
bool choose_encoders(choice *out, const candidate *column);

/* The target encoder that the chooser uses, as JSON. */
const char *chosen_target_encoder(const target_spec *target);

__attribute__((format(printf, 2, 3))) void choice_say(choice *out, const char *format, ...);
