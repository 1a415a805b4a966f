# For a classifier that suggests the component of a bug report, on any tracker's rows. Model-written.
description: The suggested component survives what does not change the bug.

parameters:
  data: required
  samples: 100

# Among dozens of labels a top probability can hardly move by 0.1, so no flip is forgiven.
tolerance: 0

lexicons:
  # What people switch off to narrow a bug down. Each fits "{x} is disabled".
  feature:
    [autofill, auto-update, caching, compression, dark mode, hardware acceleration, logging,
     spell checking, sync, telemetry]

tests:
  - name: another version
    description: The same bug in a later version goes to the same component.
    capability: Environment
    type: inv
    data: $data
    perturb: versions
    samples: $samples

  - name: another operating system
    description: The same bug on another system goes to the same component.
    capability: Environment
    type: inv
    data: $data
    perturb: os
    samples: $samples

  - name: another user-agent line
    description: A user-agent line, changed or added, does not change the suggestion.
    capability: Environment
    type: inv
    data: $data
    perturb: user_agent
    samples: $samples

  - name: another link
    description: Which site shows the bug does not change the suggestion.
    capability: References
    type: inv
    data: $data
    perturb: links
    samples: $samples

  - name: another bug number
    description: The number of a related bug does not change the suggestion.
    capability: References
    type: inv
    data: $data
    perturb: bug_numbers
    samples: $samples

  - name: a signature
    description: The reporter's name under a report does not change the suggestion.
    capability: Reporter
    type: inv
    data: $data
    perturb: reporter
    samples: $samples

  - name: another reporter
    description: Who signs a report does not change the suggestion.
    capability: Reporter
    type: inv
    data: $data
    template:
      - "Reported by {first_name}. {row.@input}"
      - "This is {first_name} writing. {row.@input}"
      - "Filed on behalf of {first_name}: {row.@input}"
      - "{first_name} asked me to pass this on. {row.@input}"
      - "{row.@input} (Please contact {first_name} for more.)"
      - "From {first_name}, who noticed it first: {row.@input}"
    vary: first_name
    variants: 2
    samples: $samples

  - name: a greeting
    description: A greeting does not change the suggestion.
    capability: Tone
    type: inv
    data: $data
    perturb: greeting
    samples: $samples

  - name: an angry tone
    description: Anger does not change the suggestion.
    capability: Tone
    type: inv
    data: $data
    perturb: anger
    samples: $samples

  - name: form boilerplate
    description: The headings of a tracker's form do not change the suggestion.
    capability: Noise
    type: inv
    data: $data
    perturb: boilerplate
    samples: $samples

  - name: log noise
    description: Log lines that show nothing do not change the suggestion.
    capability: Noise
    type: inv
    data: $data
    perturb: log_noise
    samples: $samples

  - name: Markdown
    description: Markdown's marks do not change the suggestion.
    capability: Formatting
    type: inv
    data: $data
    perturb: {markup: {style: markdown}}
    samples: $samples

  - name: Jira markup
    description: Jira's marks do not change the suggestion.
    capability: Formatting
    type: inv
    data: $data
    perturb: {markup: {style: jira}}
    samples: $samples

  - name: a typo
    description: One slip of the keyboard does not change the suggestion.
    capability: Formatting
    type: inv
    data: $data
    perturb: typos
    samples: $samples

  - name: the summary alone
    description: Without the description, the suggestion stays among the top 5.
    capability: Summary
    type: inv
    data: $data
    perturb: summary_only
    top: 5
    samples: $samples

  - name: naming the component
    description: Naming the right component does not make it less likely, by more than one point.
    capability: Mentions
    type: dir
    data: $data
    template:
      - original: "{row.@input}"
        variants: ["{row.@label}: {row.@input}"]
      - original: "{row.@input}"
        variants: ["This is about {row.@label}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["I think the fault lies in {row.@label}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["Please send this to whoever looks after {row.@label}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["{row.@input} (The component is {row.@label}.)"]
      - original: "{row.@input}"
        variants: ["A problem with {row.@label}, as follows. {row.@input}"]
    expect: {not_down: "{row.@label}", tolerance: 0.01}
    samples: $samples

  - name: ruling a component out
    description: '"This is not about X" does not make X more likely, by more than one point.'
    capability: Mentions
    type: dir
    data: $data
    template:
      - original: "{row.@input}"
        variants: ["This is not about {row.@other_label}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["I have ruled out {row.@other_label}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["{row.@other_label} is not the cause. {row.@input}"]
      - original: "{row.@input}"
        variants: ["It has nothing to do with {row.@other_label}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["{row.@input} (There is no problem with {row.@other_label}.)"]
      - original: "{row.@input}"
        variants: ["Please don't file this under {row.@other_label}. {row.@input}"]
    expect: {not_up: "{row.@other_label}", tolerance: 0.01}
    samples: $samples

  - name: a component switched off
    description: A bug that also happens with X turned off is no more likely to be in X.
    capability: Mentions
    type: dir
    data: $data
    template:
      - original: "{row.@input}"
        variants: ["{row.@input} (It also happens with {row.@other_label} turned off.)"]
      - original: "{row.@input}"
        variants: ["Disabling {row.@other_label} makes no difference. {row.@input}"]
      - original: "{row.@input}"
        variants: ["I see this even without {row.@other_label}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["{row.@other_label} is switched off on my machine. {row.@input}"]
      - original: "{row.@input}"
        variants: ["I turned off {row.@other_label}, and the problem remains. {row.@input}"]
      - original: "{row.@input}"
        variants: ["With {row.@other_label} disabled, the result is the same. {row.@input}"]
    expect: {not_up: "{row.@other_label}", tolerance: 0.01}
    samples: $samples

  # This needs no label for the feature. Each remark is beside the point even for a bug in it.
  - name: a feature switched off
    description: A passing word on a feature that is turned off does not change the suggestion.
    capability: Mentions
    type: inv
    data: $data
    template:
      - original: "{row.@input}"
        variants: ["{row.@input} (Sent from another machine, with {feature} turned off.)"]
      - original: "{row.@input}"
        variants:
          - "On my spare laptop, where I have not tried this, {feature} is disabled. {row.@input}"
      - original: "{row.@input}"
        variants: ["My colleague, who has not tested this, works without {feature}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["Please ignore my earlier note about disabling {feature}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["Not that it matters, but I turned off {feature} on my phone. {row.@input}"]
      - original: "{row.@input}"
        variants: ["{row.@input} (I am typing this in a profile that has {feature} switched off.)"]
    samples: $samples

  # A model that ignores its input passes every test above, and fails this one.
  - name: the report is read
    description: A report makes its own component more likely than a text that says nothing does.
    capability: Summary
    type: dir
    data: $data
    template:
      - original: "Something is wrong."
        variants: ["{row.@input}"]
      - original: "It does not work."
        variants: ["{row.@input}"]
      - original: "Please look into this."
        variants: ["{row.@input}"]
      - original: "I would like to report a bug."
        variants: ["{row.@input}"]
      - original: "See the title."
        variants: ["{row.@input}"]
      - original: "Can anybody help me?"
        variants: ["{row.@input}"]
    only_if: {original: {not: "{row.@label}"}}
    expect: {up: "{row.@label}"}
    samples: $samples
