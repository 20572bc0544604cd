/* The one chooser behind `auto` and suggest. */
#pragma once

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
    char reason[400];
} choice;

/* False when memory runs out. */
bool choose_encoders(choice *out, const candidate *column);
