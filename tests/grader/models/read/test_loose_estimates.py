from slopewise.grader.models.read.loose_estimates import arrays_in


def test_only_the_heading_of_the_limits_is_not_an_array():
    text = "coef std err t P>|t| [0.025 0.975]\nor [0.025 0.975]\nP>|t| [3.25 1.75]"
    found = [[row.estimate[0].value for row in model.rows] for model in arrays_in(text)]
    assert found == [[0.025, 0.975], [3.25, 1.75]]
