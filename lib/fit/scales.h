/* Whether levels read like the steps of a scale: low, medium, high; or 1-5, 6-10, 11+. */
#pragma once

#include "model/statistics.h"

bool levels_look_ordered(const tally *counts);
