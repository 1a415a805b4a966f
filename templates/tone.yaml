# What people write around a request, put around your own rows, for any classifier. Model-written.
# Skip `courtesy` and `anger` if your labels are about feeling, abuse or urgency.
description: Courtesy, anger, a signature and small talk do not change the label.
language: [en, de, es, fr, it, nl, pt, sv]

parameters:
  data: required
  samples: 100

lexicons:
  greeting: {from: [greeting]}
  sign_off: {from: [sign_off]}
  anger: {from: [anger]}
  small_talk: {from: [small_talk]}

tests:
  - name: courtesy
    description: A greeting or a polite last word does not change the label.
    capability: Tone
    type: inv
    data: $data
    perturb:
      any:
        - {prepend: "{greeting}", field: first}
        - {append: "{sign_off}", field: last}
        - [{prepend: "{greeting}", field: first}, {append: "{sign_off}", field: last}]
    samples: $samples

  - name: anger
    description: The writer's mood does not change the label.
    capability: Tone
    type: inv
    data: $data
    perturb: {any: [{prepend: "{anger}", field: first}, {append: "{anger}", field: last}]}
    samples: $samples

  - name: a signature
    description: The writer's name under a text does not change the label.
    capability: Tone
    type: inv
    data: $data
    perturb:
      append:
        - "\n{first_name} {last_name}"
        - "\n- {first_name}"
        - "\n-- {first_name} {last_name}"
        - "({first_name} {last_name})"
        - "\n/{first_name}"
        - "– {first_name} {last_name}"
        - "\n{first_name}"
        - "\n~ {first_name} {last_name}"
        - "[{first_name} {last_name}]"
        - "- {first_name} {last_name}"
      field: last
    samples: $samples

  - name: small talk
    description: A remark that is beside the point does not change the label.
    capability: Tone
    type: inv
    data: $data
    perturb: {any: [{prepend: "{small_talk}", field: first}, {append: "{small_talk}", field: last}]}
    samples: $samples
