# The accidents of your own rows, for any classifier. What should not matter but goes with a label,
# such as a sign-off or a weekday, becomes a test: it is put in the rows of the other labels.
description: What merely goes with a label in the rows does not send other rows to it.

parameters:
  data: required
  samples: 100
  training: # the source in which they are sought, if it is not `data`
  most: 10
  except: # words of those that do matter

tests:
  - name: adding
    description: It goes with a label in the rows, but should not send other rows there.
    capability: Shortcuts
    type: mft
    data: $data
    shortcuts: {training: $training, most: $most, except: $except}
    samples: $samples
