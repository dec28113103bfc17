// How much memory a breaker holds.
#pragma once

void register_footprints();
