## `semcheck` as Nimony's driver and nimsem call it, on top of libaowlsem.a. Import this in place of `semmain`.
##
## The configuration and the flags are generic parameters, so this module imports nothing of Nimony's compiler.

when defined(nimony):
  {.feature: "untyped".}

import std / syncio
import aowlsem

proc moduleOption*(flag: string): string =
  if flag == "SkipSystem": "--noSystem" else: "--" & flag

proc checkOrQuit*(parsedFiles, typedFiles, options: seq[string]; buildsImports: bool) =
  var inputs: seq[Input] = @[]
  for index in 0 ..< parsedFiles.len:
    inputs.add Input(path: parsedFiles[index], outputPath: typedFiles[index])
  let report = semcheckModule(inputs, options, if buildsImports: AsDriver else: AsNimsem)
  stdout.write report.render(OneLine)
  if report.status != Accepted:
    quit 1

proc semcheck*[Config, Flag](parsedFiles, typedFiles: seq[string]; config: Config; flags: set[Flag];
                             forwarded: string; buildsImports: bool) =
  ## Checks a module or a cycle group and writes its files. After an error it prints the diagnostics and quits.
  # The names of these two enums' members are those of the targets after a prefix.
  var options = @["--cpu:" & substr($config.targetCPU, "cpu".len), "--os:" & substr($config.targetOS, "os".len),
                  "--bits:" & $config.bits, "--app:" & $config.appType, "--cc:" & config.ccKey,
                  "--base:" & config.baseDir, "--nimcache:" & config.nifcachePath]
  for symbol in config.defines: options.add "--define:" & symbol
  for folder in config.paths: options.add "--path:" & folder
  for flag in flags: options.add moduleOption($flag)
  if config.compat: options.add "--compat"
  checkOrQuit(parsedFiles, typedFiles, options, buildsImports)
