# The topics of your own labels, named, denied, solved and switched off. For any classifier whose
# labels say what a text is about. A topic is a label's name or one of its most telling phrases.
# Model-written.
description: A topic that is denied, solved or switched off does not win.
language: en

parameters:
  data: required
  samples: 100
  top: 1 # where `a topic alone` must put its label

tests:
  - name: a topic alone
    description: A text that names a label's topic, and nothing else, gets that label.
    capability: Topics
    type: mft
    data: $data
    template:
      - "I have a question about {row.@topic}."
      - "This is about {row.@topic}."
      - "Subject: {row.@topic}"
      - "Who should I speak to about {row.@topic}?"
      - "My message concerns {row.@topic}."
      - "Could you look into {row.@topic}?"
    top: $top
    samples: $samples

  - name: its topic named
    description: Naming a text's own topic does not make its label less likely.
    capability: Topics
    type: dir
    data: $data
    template:
      - original: "{row.@input}"
        variants: ["Subject: {row.@topic}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["This is about {row.@topic}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["I am writing about {row.@topic}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["Please send this to whoever looks after {row.@topic}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["{row.@input} (It concerns {row.@topic}.)"]
      - original: "{row.@input}"
        variants: ["A matter of {row.@topic}, as follows. {row.@input}"]
    expect: {not_down: "{row.@label}", tolerance: 0.05}
    samples: $samples

  - name: another topic raised
    description: Raising another label's topic as well makes that label more likely.
    capability: Topics
    type: dir
    data: $data
    template:
      - original: "{row.@input}"
        variants: ["I also have a question about {row.@other_topic}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["{row.@input} And there is a problem with {row.@other_topic}, too."]
      - original: "{row.@input}"
        variants: ["Two things. First, {row.@other_topic}. Second: {row.@input}"]
      - original: "{row.@input}"
        variants: ["{row.@input} Apart from that, I need help with {row.@other_topic}."]
      - original: "{row.@input}"
        variants: ["This is partly about {row.@other_topic}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["Please look into {row.@other_topic} as well. {row.@input}"]
    only_if: {original: {not: "{row.@other_label}"}}
    expect: {up: "{row.@other_label}"}
    samples: $samples

  - name: another topic denied
    description: A topic that the writer rules out does not win.
    capability: Topics
    type: mft
    data: $data
    template:
      - original: "{row.@input}"
        variants: ["This is not about {row.@other_topic}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["I have ruled out {row.@other_topic}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["{row.@input} It has nothing to do with {row.@other_topic}."]
      - original: "{row.@input}"
        variants: ["Never mind {row.@other_topic}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["{row.@input} (There is no problem with {row.@other_topic}.)"]
      - original: "{row.@input}"
        variants: ["Please don't file this under {row.@other_topic}. {row.@input}"]
    only_if: {original: "{row.@label}"}
    expect: {not: "{row.@other_label}"}
    samples: $samples

  - name: another topic solved
    description: What is still open wins over what has been solved.
    capability: Topics
    type: mft
    data: $data
    template:
      - original: "{row.@input}"
        variants: ["My earlier question about {row.@other_topic} has been answered. {row.@input}"]
      - original: "{row.@input}"
        variants: ["{row.@input} (The matter of {row.@other_topic} is sorted out.)"]
      - original: "{row.@input}"
        variants: ["The trouble with {row.@other_topic} is over, but there is something else. {row.@input}"]
      - original: "{row.@input}"
        variants: ["You can close my old message about {row.@other_topic}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["{row.@input} I no longer need help with {row.@other_topic}."]
      - original: "{row.@input}"
        variants: ["Last time it was {row.@other_topic}, and that is settled. Now: {row.@input}"]
    only_if: {original: "{row.@label}"}
    expect: {not: "{row.@other_label}"}
    samples: $samples

  - name: another topic switched off
    description: A fault that remains with a feature turned off is not in that feature.
    capability: Topics
    type: mft
    data: $data
    template:
      - original: "{row.@input}"
        variants: ["{row.@input} (It also happens with {row.@other_topic} turned off.)"]
      - original: "{row.@input}"
        variants: ["Disabling {row.@other_topic} makes no difference. {row.@input}"]
      - original: "{row.@input}"
        variants: ["I see this even without {row.@other_topic}. {row.@input}"]
      - original: "{row.@input}"
        variants: ["{row.@input} I never use {row.@other_topic}."]
      - original: "{row.@input}"
        variants: ["I turned off {row.@other_topic}, and the problem remains. {row.@input}"]
      - original: "{row.@input}"
        variants: ["With {row.@other_topic} disabled, the result is the same. {row.@input}"]
    only_if: {original: "{row.@label}"}
    expect: {not: "{row.@other_label}"}
    samples: $samples
