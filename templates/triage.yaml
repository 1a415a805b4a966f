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

include:
  - tone:
      data: $data
      samples: $samples
      override:
        courtesy: {name: a greeting}
        anger: {name: an angry tone}
        a signature: {capability: Reporter}
  - topics:
      data: $data
      samples: $samples
      top: 3
      override:
        a topic alone: {name: a component alone, capability: Mentions}
        its topic named:
          name: naming the component
          capability: Mentions
          expect: {not_down: "{row.@label}", tolerance: 0.01}
        another topic raised: {name: a second component, capability: Mentions}
        another topic denied:
          name: ruling a component out
          description: '"This is not about X" does not make X more likely, by more than one point.'
          <<: &unmoved
            capability: Mentions
            type: dir
            only_if:
            expect: {not_up: "{row.@other_label}", tolerance: 0.01}
        another topic solved: {name: a component that is mended, capability: Mentions}
        another topic switched off:
          name: a component switched off
          description: A bug that also happens with X turned off is no more likely to be in X.
          <<: *unmoved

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

  - name: another reporter
    description: Who signs a report does not change the suggestion.
    capability: Reporter
    type: inv
    data: $data
    language: en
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

  # This needs no label for the feature. Each remark is beside the point even for a bug in it.
  - name: a feature switched off
    description: A passing word on a feature that is turned off does not change the suggestion.
    capability: Mentions
    type: inv
    data: $data
    language: en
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
    language: en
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
