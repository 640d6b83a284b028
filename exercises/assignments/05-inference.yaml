title: Tests and intervals
text: You need software, or a calculator that has the t distribution. A printed table is too coarse for the p-values.
exercises:
  - use: test-a-slope
  - use: one-sided-test
  - use: what-p-means
  - use: slope-and-correlation-tests
  - use: confidence-interval
  - use: large-study
