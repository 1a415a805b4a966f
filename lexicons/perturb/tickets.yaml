# What the perturbations of bug reports put before and after a description. Model-written.
# A phrase names no feature of any product, so that it gives no ground for another component.

lexicons:
  release: ["102", "115", "121", "128", "133"]
  platform:
    - Windows NT 10.0; Win64; x64
    - Macintosh; Intel Mac OS X 10.15
    - X11; Linux x86_64
  day: ["2021-03-09", "2022-07-21", "2023-11-02", "2024-05-17"]
  hour: ["08:14", "11:52", "16:07", "23:31"]
  count: ["12", "37", "204", "518", "1093"]

greeting:
  before:
    - Hello,
    - Hi all,
    - Good morning,
    - Dear maintainers,
    - Hi, and thanks for your work.
    - Hello, this is my first report here.
    - Sorry if this is already known.
    - Greetings, everyone.

anger:
  before:
    - This is unacceptable.
    - I am really fed up with this.
    - How did this ever get past you?
    - This is driving me mad!
    - What a mess.
    - I cannot believe that nobody has noticed.
  after:
    - Fix it now!
    - Do your job, please.
    - This is ridiculous.
    - I have had enough.
    - Extremely disappointing.

reporter:
  after:
    - "Thanks,\n{first_name} {last_name}"
    - "Regards,\n{first_name}"
    - Reported by {first_name} {last_name}.
    - "-- {first_name} {last_name}"

boilerplate:
  before:
    - "Steps to reproduce:"
    - "What happened?"
    - "Describe the problem:"
    - "Details:"
    - "Describe the bug:"
    - "### Description"
    - "### Steps to reproduce"
    - "What did you do?"
    - "Summary of the issue:"
    - "Problem description:"
    - "To reproduce:"
    - "What is the problem?"
  after:
    - "Actual results:\nAs above.\n\nExpected results:\nIt should work."
    - "Reproducible: Always"
    - "Additional information:\nNone."
    - "[x] I have read the guidelines for reports\n[x] I have not reported this before"
    - "Actual behaviour:\nSee above.\n\nExpected behaviour:\nThis should not happen."
    - "How often does it happen?\nEvery time."
    - "### Additional context\nNo response"
    - "What should have happened?\nIt should have worked."
    - "Frequency: Always\nWorkaround: None known"
    - "Anything else?\nN/A"
    - "- [x] I have looked for other reports of this\n- [x] I agree to follow the code of conduct"
    - "Expected result: as described\nActual result: see the title"

log_noise:
  after:
    - "{day} {hour}:05 INFO main: started\n{day} {hour}:06 INFO main: ready after {count} ms"
    - "[{hour}:41] DEBUG tick {count}\n[{hour}:42] DEBUG tick {count1}\n[{hour}:43] DEBUG idle"
    - "{day}T{hour}:10Z level=info msg=\"step done\" step={count}\n{day}T{hour}:11Z level=info msg=\"step done\" step={count1}"
    - "TRACE pid={count} enter\nTRACE pid={count} leave\nexit status 0"
    - "{day} {hour}:31,{count} INFO starting\n{day} {hour}:32,{count1} INFO done"
    - "[INFO] {hour}:20 begin\n[INFO] {hour}:21 finished in {count} ms"
    - "DEBUG {day} {hour}:12 queue={count}\nDEBUG {day} {hour}:13 queue={count1}"
    - "I{count} {hour}:55 main.cc:{count1}] ok"
    - "{hour}:02 [{count}] VERBOSE heartbeat\n{hour}:03 [{count}] VERBOSE heartbeat"
    - "ts={day}T{hour}:44Z lvl=debug event=tick n={count}"
    - "[{day} {hour}:09] TRACE step {count} of {count1}\n[{day} {hour}:10] TRACE step done"
    - "NOTICE pid {count}: started\nNOTICE pid {count}: exited with status 0"
    - "{day} {hour}:17 | INFO | ready\n{day} {hour}:18 | INFO | idle for {count} ms"
    - "log.{count}: {hour}:00 enter\nlog.{count}: {hour}:01 leave"

user_agent:
  before:
    - "User Agent: Mozilla/5.0 ({platform}; rv:{release}.0) Gecko/20100101 Firefox/{release}.0"
