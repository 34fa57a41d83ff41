## libaowlsem for Nimony and Nim 2. See docs/nimony-binding.md.
##
## It links `libaowlsem.a` from the linker's search path; with `-d:aowlsemNoLink` linking is left to the program.

when defined(nimony):
  {.feature: "lenientnils".}

when not defined(aowlsemNoLink):
  when defined(linux):
    {.passL: "-l:libaowlsem.a -lpthread -ldl -lm".}
  else:
    {.passL: "-laowlsem".}

type
  Status* = enum
    Accepted, Rejected, BadOption, BadFile, BadArgument, ShortStruct, InternalFault

  Mode* = enum
    AsDriver ## with the driver's defines, and imports checked on demand
    AsNimsem ## with exactly the given options, and imports taken for checked

  Style* = enum
    Human, OneLine, Json

  RemarkKind* = enum
    Label, Note, Help, Trace

  Place* = object
    file*: string
    line*: int ## from 1; 0 for a whole file
    column*, endColumn*: int ## in bytes, from 0

  Remark* = object
    kind*: RemarkKind
    text*: string
    place*: Place

  Diagnostic* = object
    isError*: bool
    code*: int ## 300 for E0300
    message*: string
    place*: Place
    remarks*: seq[Remark]

  CheckedModule* = object
    suffix*, path*: string
    typed*: string ## empty after `check` of a source
    wasChecked*: bool

  Input* = object
    path*: string ## the `.p.nif` file, whose name gives the module's suffix
    parsed*: string ## its content; if this is empty, the file is read
    outputPath*: string ## where to write the `.s.nif` file; if this is empty, nothing is written

  Report* = object ## The result of a check. It cannot be copied, and frees itself.
    status*: Status
    handle: pointer

  Project* = object ## Keeps what it has read between checks. It cannot be copied, and frees itself.
    opening*: Report ## says why the project could not be opened, if so
    handle: pointer

  RawText = object
    data: pointer
    length: uint

  RawOptions = object
    size: uint
    arguments: pointer
    argumentCount: uint
    flags: uint64
    readSource, context: pointer

  RawInput = object
    size: uint
    path, parsed, outputPath: RawText

  RawModule = object
    size: uint
    suffix, path, typed, index, dependencies: RawText
    wasChecked: uint64

  RawPlace = object
    file: RawText
    line: uint64
    column, endColumn: uint32

  RawDiagnostic = object
    size: uint
    severity, code: uint32
    message: RawText
    place: RawPlace
    remarkCount: uint

  RawRemark = object
    size: uint
    kind: uint64
    text: RawText
    place: RawPlace

  Copies = object ## Strings that stay in place for one call, which a short or shared string need not do.
    blocks: seq[pointer]

proc rawVersion(): RawText {.importc: "aowlsem_version".}
proc rawCheckModule(options, inputs: pointer; count: uint; report: pointer): uint32 {.importc: "semcheck_module".}
proc rawNew(options, project, failure: pointer): uint32 {.importc: "aowlsem_project_new".}
proc rawFreeProject(project: pointer) {.importc: "aowlsem_project_free".}
proc rawSupply(project: pointer; source, parsed: RawText): uint32 {.importc: "aowlsem_project_supply".}
proc rawCheck(project: pointer; source: RawText; report: pointer): uint32 {.importc: "aowlsem_project_check".}
proc rawCheckParsed(project, inputs: pointer; count: uint; report: pointer): uint32 {.
  importc: "aowlsem_project_check_parsed".}
proc rawTyped(project: pointer; suffix: RawText; text: pointer): uint32 {.importc: "aowlsem_project_typed".}
proc rawFreeReport(report: pointer) {.importc: "aowlsem_result_free".}
proc rawModuleCount(report: pointer): uint {.importc: "aowlsem_result_module_count".}
proc rawModule(report: pointer; index: uint; module: pointer): uint32 {.importc: "aowlsem_result_module".}
proc rawDiagnosticCount(report: pointer): uint {.importc: "aowlsem_result_diagnostic_count".}
proc rawDiagnostic(report: pointer; index: uint; found: pointer): uint32 {.importc: "aowlsem_result_diagnostic".}
proc rawRemark(report: pointer; owner, index: uint; remark: pointer): uint32 {.importc: "aowlsem_result_remark".}
proc rawRender(report: pointer; style: uint32; text: pointer): uint32 {.importc: "aowlsem_result_render".}

proc `=destroy`*(report: Report) = rawFreeReport(report.handle)
proc `=wasMoved`*(report: var Report) = report.handle = nil
proc `=copy`*(target: var Report; source: Report) {.error.}

proc `=destroy`*(project: Project) =
  rawFreeReport(project.opening.handle)
  rawFreeProject(project.handle)

proc `=wasMoved`*(project: var Project) =
  project.opening.handle = nil
  project.handle = nil

proc `=copy`*(target: var Project; source: Project) {.error.}

proc toStatus(code: uint32): Status =
  if int(code) <= ord(InternalFault): Status(int(code)) else: InternalFault

proc toString(text: RawText): string =
  let length = int(text.length)
  result = newString(length)
  if length > 0:
    when defined(nimony):
      copyMem(beginStore(result, length), text.data, length)
      endStore(result)
    else:
      copyMem(addr result[0], text.data, length)

proc keep(copies: var Copies; text: string): RawText =
  result = RawText(data: nil, length: uint(text.len))
  if text.len > 0:
    result.data = alloc(text.len)
    copies.blocks.add result.data
    when defined(nimony):
      copyMem(result.data, readRawData(text), text.len)
    else:
      copyMem(result.data, addr text[0], text.len)

proc release(copies: Copies) =
  for address in copies.blocks: dealloc(address)

proc keepOptions(copies: var Copies; options: openArray[string]; mode: Mode): RawOptions =
  let texts = cast[ptr UncheckedArray[RawText]](alloc((options.len + 1) * sizeof(RawText)))
  copies.blocks.add cast[pointer](texts)
  for index in 0 ..< options.len:
    texts[index] = copies.keep(options[index])
  RawOptions(size: uint(sizeof(RawOptions)), arguments: cast[pointer](texts), argumentCount: uint(options.len),
             flags: uint64(ord(mode)))

proc keepInputs(copies: var Copies; inputs: openArray[Input]): pointer =
  let raw = cast[ptr UncheckedArray[RawInput]](alloc((inputs.len + 1) * sizeof(RawInput)))
  result = cast[pointer](raw)
  copies.blocks.add result
  raw[0] = RawInput(size: uint(sizeof(RawInput)))
  for index in 0 ..< inputs.len:
    raw[index] = RawInput(size: uint(sizeof(RawInput)), path: copies.keep(inputs[index].path),
                          parsed: copies.keep(inputs[index].parsed), outputPath: copies.keep(inputs[index].outputPath))

proc toPlace(raw: RawPlace): Place =
  Place(file: toString(raw.file), line: int(raw.line), column: int(raw.column), endColumn: int(raw.endColumn))

proc libraryVersion*(): string = toString(rawVersion())

proc modules*(report: Report): seq[CheckedModule] =
  ## Each comes after those that it imports.
  result = @[]
  var raw = RawModule(size: uint(sizeof(RawModule)))
  for index in 0 ..< int(rawModuleCount(report.handle)):
    if rawModule(report.handle, uint(index), addr raw) == 0'u32:
      result.add CheckedModule(suffix: toString(raw.suffix), path: toString(raw.path), typed: toString(raw.typed),
                               wasChecked: raw.wasChecked != 0'u64)

proc remarks(report: Report; owner, count: int): seq[Remark] =
  result = @[]
  var raw = RawRemark(size: uint(sizeof(RawRemark)))
  for index in 0 ..< count:
    if rawRemark(report.handle, uint(owner), uint(index), addr raw) == 0'u32 and int(raw.kind) <= ord(Trace):
      result.add Remark(kind: RemarkKind(int(raw.kind)), text: toString(raw.text), place: toPlace(raw.place))

proc diagnostics*(report: Report): seq[Diagnostic] =
  result = @[]
  var raw = RawDiagnostic(size: uint(sizeof(RawDiagnostic)))
  for index in 0 ..< int(rawDiagnosticCount(report.handle)):
    if rawDiagnostic(report.handle, uint(index), addr raw) == 0'u32:
      result.add Diagnostic(isError: raw.severity == 0'u32, code: int(raw.code), message: toString(raw.message),
                            place: toPlace(raw.place), remarks: report.remarks(index, int(raw.remarkCount)))

proc render*(report: Report; style = Human): string =
  ## All the diagnostics as text.
  var text = RawText(data: nil, length: 0'u)
  discard rawRender(report.handle, uint32(ord(style)), addr text)
  toString(text)

proc semcheckModule*(inputs: openArray[Input]; options: openArray[string]; mode = AsDriver): Report =
  ## Checks one parsed module, or the members of a cycle group. `options` are spelled as on the command line.
  result = Report(status: Accepted, handle: nil)
  var copies = Copies(blocks: @[])
  var raw = copies.keepOptions(options, mode)
  result.status = toStatus(rawCheckModule(addr raw, copies.keepInputs(inputs), uint(inputs.len), addr result.handle))
  copies.release()

proc openProject*(options: openArray[string]; mode = AsDriver): Project =
  ## If `opening.status` is not `Accepted`, every check gives `BadArgument`.
  result = Project(opening: Report(status: Accepted, handle: nil), handle: nil)
  var copies = Copies(blocks: @[])
  var raw = copies.keepOptions(options, mode)
  result.opening.status = toStatus(rawNew(addr raw, addr result.handle, addr result.opening.handle))
  copies.release()

proc supply*(project: var Project; source, parsed: string): Status {.discardable.} =
  ## Uses `parsed` as the parsed NIF of the `.nim` file `source`. An empty text goes back to the disk.
  var copies = Copies(blocks: @[])
  result = toStatus(rawSupply(project.handle, copies.keep(source), copies.keep(parsed)))
  copies.release()

proc check*(project: var Project; source: string): Report =
  ## Brings the program in the `.nim` file `source`, and all that it imports, up to date.
  result = Report(status: Accepted, handle: nil)
  var copies = Copies(blocks: @[])
  result.status = toStatus(rawCheck(project.handle, copies.keep(source), addr result.handle))
  copies.release()

proc checkParsed*(project: var Project; inputs: openArray[Input]): Report =
  ## As `semcheckModule`, with the project's options and what it has already read.
  result = Report(status: Accepted, handle: nil)
  var copies = Copies(blocks: @[])
  let raw = copies.keepInputs(inputs)
  result.status = toStatus(rawCheckParsed(project.handle, raw, uint(inputs.len), addr result.handle))
  copies.release()

proc typedNif*(project: var Project; suffix: string): string =
  ## The typed NIF of a module as the last check left it; empty if there is none.
  var copies = Copies(blocks: @[])
  var text = RawText(data: nil, length: 0'u)
  discard rawTyped(project.handle, copies.keep(suffix), addr text)
  copies.release()
  toString(text)
