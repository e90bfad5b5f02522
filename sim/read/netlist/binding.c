/* Constants, parameters and loop variables: a stack, in which each binding knows the one that it hides. */
#include <string.h>

#include "read/netlist/parser.h"

void cmb_nl_bind(cmb_nl_parser *p, const char *name, cmb_nl_value value)
{
    uint32_t number = cmb_index_add(&p->binding_names, name, strlen(name));

    if (number == p->latest_bindings.count)
        CMB_PUSH(p->latest_bindings, CMB_NONE);
    CMB_PUSH(p->bindings, (cmb_nl_binding){number, p->latest_bindings.items[number], value});
    p->latest_bindings.items[number] = (uint32_t)p->bindings.count - 1;
}

void cmb_nl_unbind(cmb_nl_parser *p, size_t kept)
{
    while (p->bindings.count > kept) {
        const cmb_nl_binding *binding = &p->bindings.items[--p->bindings.count];

        p->latest_bindings.items[binding->name] = binding->hidden;
    }
}

const cmb_nl_value *cmb_nl_find_binding(cmb_nl_parser *p, const char *name)
{
    uint32_t number = cmb_index_find(&p->binding_names, name, strlen(name));

    for (uint32_t i = number == CMB_NONE ? CMB_NONE : p->latest_bindings.items[number]; i != CMB_NONE;
         i = p->bindings.items[i].hidden, p->work++) {
        if (i >= p->scope.first_binding || i < p->shared_bindings)
            return &p->bindings.items[i].value;
    }
    return NULL;
}
