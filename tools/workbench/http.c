#include "workbench/http.h"

#include <dlfcn.h>
#include <string.h>

wb_http_library wb_http;

static bool find(void *library, const char *name, void *function)
{
    void *symbol = dlsym(library, name);

    memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

bool wb_http_load(cmb_diags *diags)
{
    void *library = dlopen("libmicrohttpd.so.12", RTLD_LAZY);

#define X(name) &&find(library, "MHD_" #name, &wb_http.name)
    return (library WB_HTTP_FUNCTIONS(X)) ||
           cmb_fail(diags, "the workbench needs libmicrohttpd: %s", dlerror());
#undef X
}
