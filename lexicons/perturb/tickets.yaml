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
  after:
    - "Actual results:\nAs above.\n\nExpected results:\nIt should work."
    - "Reproducible: Always"
    - "Additional information:\nNone."
    - "[x] I have read the guidelines for reports\n[x] I have not reported this before"

log_noise:
  after:
    - "{day} {hour}:05 INFO main: started\n{day} {hour}:06 INFO main: ready after {count} ms"
    - "[{hour}:41] DEBUG tick {count}\n[{hour}:42] DEBUG tick {count1}\n[{hour}:43] DEBUG idle"
    - "{day}T{hour}:10Z level=info msg=\"step done\" step={count}\n{day}T{hour}:11Z level=info msg=\"step done\" step={count1}"
    - "TRACE pid={count} enter\nTRACE pid={count} leave\nexit status 0"

user_agent:
  before:
    - "User Agent: Mozilla/5.0 ({platform}; rv:{release}.0) Gecko/20100101 Firefox/{release}.0"
