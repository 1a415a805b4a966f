# For a classifier that suggests the component of a bug report, on any tracker's rows. Model-written.
description: The suggested component survives what does not change the bug.

parameters:
  data: required
  samples: 100

# Among dozens of labels a top probability can hardly move by 0.1, so no flip is forgiven.
tolerance: 0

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
    template: "Reported by {first_name}. {row.@input}"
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
    description: Naming the right component does not make it less likely.
    capability: Mentions
    type: dir
    data: $data
    template: {original: "{row.@input}", variants: ["{row.@label}: {row.@input}"]}
    expect: {not_down: "{row.@label}"}
    samples: $samples

  - name: ruling a component out
    description: '"This is not about X" does not make X more likely, by more than one point.'
    capability: Mentions
    type: dir
    data: $data
    template: {original: "{row.@input}", variants: ["This is not about {row.@other_label}. {row.@input}"]}
    expect: {not_up: "{row.@other_label}", tolerance: 0.01}
    samples: $samples
