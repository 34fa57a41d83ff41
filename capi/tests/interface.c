// Uses the whole interface, rightly and wrongly. It also compiles as C++.

#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <stdio.h>

#include "aowlsem.h"

#define SIZED(type, name) \
  type name;              \
  memset(&name, 0, sizeof name); \
  name.struct_size = sizeof name
#define T aowlsem_text_of
#define LAYOUT(type, field, offset) assert(offsetof(type, field) == (offset))

static const char *const SHAPES = "(stmts@,1,shapes.nim (let@4 sides x . . 4@9))";
static const char *const SHAPES_EDITED = "(stmts@,1,shapes.nim (let@4 corners x . . 4@B))";
static const char *const MAIN = "(stmts@,1,main.nim (import shapes@7) (let@4,1 n . . . sides@4))";
static const char *const TWICE = "(stmts@,1,twice.nim (let@4 n . . . 1@4) (asgn@2,1 n~2 2@2))";

static bool contains(aowlsem_text text, const char *part) {
  size_t length = strlen(part);
  for (size_t start = 0; start + length <= text.length; start++) {
    if (memcmp(text.data + start, part, length) == 0) return true;
  }
  return false;
}

static aowlsem_options without_system(void) {
  static const aowlsem_text arguments[] = {{"--noSystem", 10}};
  SIZED(aowlsem_options, options);
  options.arguments = arguments;
  options.argument_count = 1;
  return options;
}

static aowlsem_input in_memory(const char *path, const char *parsed) {
  SIZED(aowlsem_input, input);
  input.path = T(path);
  input.parsed = T(parsed);
  return input;
}

// These numbers are the ABI on 64-bit machines. A struct may only gain fields after them.
static void layouts_are_pinned(void) {
  assert(aowlsem_abi() == AOWLSEM_ABI && AOWLSEM_OLDEST_ABI == 1 && aowlsem_version().length > 0);
  assert(AOWLSEM_OK == 0 && AOWLSEM_REJECTED == 1 && AOWLSEM_BAD_OPTION == 2 && AOWLSEM_BAD_FILE == 3);
  assert(AOWLSEM_BAD_ARGUMENT == 4 && AOWLSEM_SHORT_STRUCT == 5 && AOWLSEM_INTERNAL_FAULT == 6);
  if (sizeof(void *) != 8) return;
  assert(sizeof(aowlsem_text) == 16 && sizeof(aowlsem_place) == 32);
  LAYOUT(aowlsem_text, length, 8);
  LAYOUT(aowlsem_place, line, 16), LAYOUT(aowlsem_place, column, 24), LAYOUT(aowlsem_place, end_column, 28);
  LAYOUT(aowlsem_options, arguments, 8), LAYOUT(aowlsem_options, argument_count, 16);
  LAYOUT(aowlsem_options, flags, 24), LAYOUT(aowlsem_options, read_source, 32), LAYOUT(aowlsem_options, context, 40);
  LAYOUT(aowlsem_input, path, 8), LAYOUT(aowlsem_input, parsed, 24), LAYOUT(aowlsem_input, output_path, 40);
  LAYOUT(aowlsem_module, suffix, 8), LAYOUT(aowlsem_module, path, 24), LAYOUT(aowlsem_module, typed, 40);
  LAYOUT(aowlsem_module, index, 56), LAYOUT(aowlsem_module, dependencies, 72), LAYOUT(aowlsem_module, was_checked, 88);
  LAYOUT(aowlsem_diagnostic, severity, 8), LAYOUT(aowlsem_diagnostic, code, 12);
  LAYOUT(aowlsem_diagnostic, message, 16), LAYOUT(aowlsem_diagnostic, place, 32);
  LAYOUT(aowlsem_diagnostic, remark_count, 64);
  LAYOUT(aowlsem_remark, kind, 8), LAYOUT(aowlsem_remark, text, 16), LAYOUT(aowlsem_remark, place, 32);
}

static void misuse_gives_a_status(void) {
  aowlsem_options options = without_system();
  aowlsem_input input = in_memory("shapes.p.nif", SHAPES);
  aowlsem_result *result = (aowlsem_result *)&input;
  aowlsem_project *project;
  aowlsem_text text;
  assert(semcheck_module(&options, NULL, 1, &result) == AOWLSEM_BAD_ARGUMENT && result == NULL);
  assert(semcheck_module(&options, &input, 0, &result) == AOWLSEM_BAD_ARGUMENT);
  assert(semcheck_module(&options, &input, 1, NULL) == AOWLSEM_BAD_ARGUMENT);
  assert(aowlsem_project_new(&options, NULL, NULL) == AOWLSEM_BAD_ARGUMENT);
  assert(aowlsem_project_check(NULL, T("main.nim"), &result) == AOWLSEM_BAD_ARGUMENT);
  assert(aowlsem_project_check_parsed(NULL, &input, 1, &result) == AOWLSEM_BAD_ARGUMENT);
  assert(aowlsem_project_supply(NULL, T("main.nim"), T(MAIN)) == AOWLSEM_BAD_ARGUMENT);
  assert(aowlsem_project_typed(NULL, T("main"), &text) == AOWLSEM_BAD_ARGUMENT);
  assert(aowlsem_result_render(NULL, 0, &text) == AOWLSEM_BAD_ARGUMENT);
  assert(aowlsem_result_module(NULL, 0, NULL) == AOWLSEM_BAD_ARGUMENT);
  assert(aowlsem_result_module_count(NULL) == 0 && aowlsem_result_diagnostic_count(NULL) == 0);
  aowlsem_result_free(NULL);
  aowlsem_project_free(NULL);

  input.path = T("\xff.p.nif");
  assert(semcheck_module(&options, &input, 1, &result) == AOWLSEM_BAD_ARGUMENT);
  input.struct_size = sizeof(size_t);
  assert(semcheck_module(&options, &input, 1, &result) == AOWLSEM_SHORT_STRUCT);

  input = in_memory("cut.p.nif", "(stmts (let");
  assert(semcheck_module(&options, &input, 1, &result) == AOWLSEM_BAD_FILE);
  assert(aowlsem_result_render(result, AOWLSEM_FORMAT_HUMAN, &text) == AOWLSEM_OK && contains(text, "cut.p.nif"));
  assert(aowlsem_result_render(result, 3, &text) == AOWLSEM_BAD_ARGUMENT);
  aowlsem_result_free(result);

  text = T("--nonsense");
  options.arguments = &text;
  assert(aowlsem_project_new(&options, &project, &result) == AOWLSEM_BAD_OPTION && project == NULL);
  assert(aowlsem_result_render(result, AOWLSEM_FORMAT_JSON, &text) == AOWLSEM_OK && contains(text, "--nonsense"));
  aowlsem_result_free(result);
}

static void structs_of_a_later_version_are_served(void) {
  aowlsem_options options = without_system();
  struct { aowlsem_input known; uint64_t later; } input = {in_memory("shapes.p.nif", SHAPES), 0};
  struct { aowlsem_module known; uint64_t later; } module;
  aowlsem_result *result;
  input.known.struct_size = sizeof input;
  module.known.struct_size = sizeof module;
  module.later = 7;
  assert(semcheck_module(&options, &input.known, 1, &result) == AOWLSEM_OK);
  assert(aowlsem_result_module(result, 0, &module.known) == AOWLSEM_OK && module.later == 7);
  assert(contains(module.known.typed, ":sides.0.") && contains(module.known.index, "(checksum"));
  assert(aowlsem_result_module(result, 1, &module.known) == AOWLSEM_BAD_ARGUMENT);
  aowlsem_result_free(result);
}

static void diagnostics_are_records(void) {
  aowlsem_options options = without_system();
  aowlsem_input input = in_memory("twice.p.nif", TWICE);
  aowlsem_result *result;
  SIZED(aowlsem_diagnostic, found);
  SIZED(aowlsem_remark, remark);
  assert(semcheck_module(&options, &input, 1, &result) == AOWLSEM_REJECTED);
  assert(aowlsem_result_diagnostic(result, 0, &found) == AOWLSEM_OK);
  assert(found.severity == AOWLSEM_ERROR && found.code == 400 && found.place.line == 2);
  assert(contains(found.place.file, "twice.nim") && found.remark_count > 0);
  assert(aowlsem_result_remark(result, 0, 0, &remark) == AOWLSEM_OK);
  assert(remark.kind == AOWLSEM_LABEL && remark.place.line == 1);
  assert(aowlsem_result_remark(result, 0, found.remark_count, &remark) == AOWLSEM_BAD_ARGUMENT);
  aowlsem_result_free(result);
}

static bool read_shapes(void *context, aowlsem_text path, aowlsem_text *parsed) {
  *parsed = T(*(const char **)context);
  return contains(path, "/shapes.nim");
}

static size_t count_checked(aowlsem_project *project, aowlsem_status expected) {
  aowlsem_result *result;
  size_t count = 0;
  SIZED(aowlsem_module, module);
  assert(aowlsem_project_check(project, T("main.nim"), &result) == expected);
  assert(aowlsem_result_module_count(result) == 2);
  for (size_t index = 0; aowlsem_result_module(result, index, &module) == AOWLSEM_OK; index++) {
    count += (size_t)module.was_checked;
  }
  aowlsem_text typed;
  assert(contains(module.path, "main.nim"));
  assert(expected != AOWLSEM_OK || (aowlsem_project_typed(project, module.suffix, &typed) == AOWLSEM_OK && contains(typed, "sides.0.")));
  aowlsem_result_free(result);
  return count;
}

static void *a_project_follows_edits(void *unused) {
  const char *shapes = SHAPES;
  aowlsem_options options = without_system();
  aowlsem_project *project;
  options.read_source = read_shapes;
  options.context = &shapes;
  assert(aowlsem_project_new(&options, &project, NULL) == AOWLSEM_OK);
  assert(aowlsem_project_supply(project, T("main.nim"), T(MAIN)) == AOWLSEM_OK);
  assert(count_checked(project, AOWLSEM_OK) == 2);
  assert(count_checked(project, AOWLSEM_OK) == 0);
  shapes = SHAPES_EDITED;
  assert(count_checked(project, AOWLSEM_REJECTED) == 2);
  shapes = SHAPES;

  aowlsem_input input = in_memory("other.p.nif", MAIN);
  aowlsem_result *result;
  assert(aowlsem_project_check_parsed(project, &input, 1, &result) == AOWLSEM_OK);
  aowlsem_project_free(project);
  assert(aowlsem_result_module_count(result) == 1);
  aowlsem_result_free(result);
  return unused;
}

static aowlsem_status status_of(const char *parsed, uint32_t *code) {
  aowlsem_options options = without_system();
  aowlsem_input input = in_memory("large.p.nif", parsed);
  aowlsem_result *result;
  SIZED(aowlsem_diagnostic, found);
  aowlsem_status status = semcheck_module(&options, &input, 1, &result);
  *code = aowlsem_result_diagnostic(result, 0, &found) == AOWLSEM_OK ? found.code : 0;
  aowlsem_result_free(result);
  return status;
}

static void *deep_trees_pass_and_limits_reject(void *unused) {
  static char text[40000];
  uint32_t code;
  char *end = text + sprintf(text, "(stmts@,1,large.nim ");
  for (int depth = 0; depth < 4990; depth++) end += sprintf(end, "(stmts");
  memset(end, ')', 4991);
  assert(status_of(text, &code) == AOWLSEM_OK);

  end = text + sprintf(text, "(stmts@,1,large.nim (let a0 . . . 1)");
  for (int n = 0; n < 60; n++) end += sprintf(end, "(let a%d . . . (tup a%d a%d))", n + 1, n, n);
  strcpy(end, ")");
  assert(status_of(text, &code) == AOWLSEM_REJECTED && code == 5);
  return unused;
}

static void projects_work_on_separate_threads_with_small_stacks(void) {
  pthread_t threads[4];
  pthread_attr_t small;
  assert(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 128 * 1024) == 0);
  for (int index = 0; index < 3; index++) assert(pthread_create(&threads[index], &small, a_project_follows_edits, NULL) == 0);
  assert(pthread_create(&threads[3], &small, deep_trees_pass_and_limits_reject, NULL) == 0);
  for (int index = 0; index < 4; index++) assert(pthread_join(threads[index], NULL) == 0);
  pthread_attr_destroy(&small);
}

int main(void) {
  layouts_are_pinned();
  misuse_gives_a_status();
  structs_of_a_later_version_are_served();
  diagnostics_are_records();
  projects_work_on_separate_threads_with_small_stacks();
  puts("ok");
  return 0;
}
