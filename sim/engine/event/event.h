/* The event engine: any bounded world, with work in proportion to what changes. */
#ifndef CMB_ENGINE_EVENT_EVENT_H
#define CMB_ENGINE_EVENT_EVENT_H

#include "engine/engine.h"

/* Its tuning: "tier=interpreted" or "tier=native", and "vector=portable" or "vector=avx2". */
extern const cmb_engine_type cmb_event_engine;

/* How often an event engine has compiled its world, so that tests can hold edits to being cheap. */
size_t cmb_event_count_compilations(const cmb_engine *engine);
/* And how many ticks it has run in native code. */
int64_t cmb_event_count_native_ticks(const cmb_engine *engine);

#endif
