"""The symbol of each named quantity, in the notation of the exercise's `style`."""

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_STYLES = {
    "holbrook": {"b0": "a", "b1": "b", "total_ss": "E₁", "residual_ss": "E₂", "model_ss": "RegSS", "r2": "r²"},
    "gullickson": {"total_ss": "SSY", "residual_ss": "SSR", "model_ss": "SSM"},
}


def symbol_of(name: str, usual: str, position: int, style: str, is_simple: bool, has_intercept: bool) -> str:
    """`usual` is the estimator's own symbol. A model with no intercept numbers its coefficients from 1."""
    symbols = _STYLES.get(style, {})
    # A textbook's a and b are only for the intercept, and for the slope of a simple regression.
    applies = {"b0": has_intercept, "b1": is_simple}.get(name, True)
    if name in symbols and applies:
        return symbols[name]
    return usual.format(i=str(position + (not has_intercept)).translate(_SUBSCRIPTS))
