title: Words and models
exercises:
  - use: dummies
    ask:
      - {kind: interpret-slope, term: tenure, answer: written}
      - fit-model
      - {kind: essay, text: What else might explain the gap?}
