/* All that the generated cases use, in the order in which the parts need each other. */

#include "verdict.h"
#include "arguments.h"
#include "scene.h"
#include "checks.h"
#include "context_twins.h"
#include "memory_twins.h"
#include "image_twins.h"
#include "program_twins.h"
