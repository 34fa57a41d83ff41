// Checks a parsed module and prints its typed form:  check FILE.p.nif [OPTION...]
//
//   cc -Iinclude capi/examples/check.c target/release/libaowlsem.a -lpthread -ldl -lm -o check

#include <stdio.h>
#include <stdlib.h>

#include "aowlsem.h"

int main(int argc, char **argv) {
  if (argc < 2) {
    fprintf(stderr, "usage: %s FILE.p.nif [OPTION...]\n", argv[0]);
    return 2;
  }
  aowlsem_text *arguments = calloc((size_t)argc, sizeof *arguments);
  if (!arguments) return 2;
  for (int index = 2; index < argc; index++) arguments[index - 2] = aowlsem_text_of(argv[index]);

  aowlsem_options options = {.struct_size = sizeof options, .arguments = arguments, .argument_count = (size_t)argc - 2};
  aowlsem_input input = {.struct_size = sizeof input, .path = aowlsem_text_of(argv[1])};
  aowlsem_result *result;
  aowlsem_status status = semcheck_module(&options, &input, 1, &result);

  aowlsem_module module = {.struct_size = sizeof module};
  if (aowlsem_result_module(result, 0, &module) == AOWLSEM_OK) {
    fwrite(module.typed.data, 1, module.typed.length, stdout);
  }
  for (size_t index = 0; index < aowlsem_result_diagnostic_count(result); index++) {
    aowlsem_diagnostic found = {.struct_size = sizeof found};
    aowlsem_result_diagnostic(result, index, &found);
    fprintf(stderr, "%.*s:%d: E%04d: %.*s\n", (int)found.place.file.length, found.place.file.data,
            (int)found.place.line, (int)found.code, (int)found.message.length, found.message.data);
  }

  aowlsem_result_free(result);
  free(arguments);
  return status == AOWLSEM_OK ? 0 : 1;
}
