# options: --bits:32 --cpu:i386 --os:windows -d:tuned

when defined(windows) and defined(tuned):
  let largest = high(int)
else:
  let largest = "unused"
