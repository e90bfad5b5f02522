/* The game's math expressions, in which parameters' formulas are written. */
#ifndef CMB_READ_PARAMETERS_EXPRESSION_H
#define CMB_READ_PARAMETERS_EXPRESSION_H

#include "base/diag.h"

/* False if there is no such variable. */
typedef bool cmb_variable_reader(void *context, const char *name, double *value);

/* Computes in doubles. `read` may be NULL. */
bool cmb_expression_evaluate(const char *text, cmb_variable_reader *read, void *context, double *result,
                             cmb_diags *diags);
/* Appends the expression with numbers for those variables that `read` gives one for, rather than NaN. */
void cmb_expression_put_partly(cmb_text *out, const char *text, cmb_variable_reader *read, void *context);

#endif
