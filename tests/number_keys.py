"""Keys written out by hand, for tests of the marking rules that need no release."""

from slopewise.core.keys import Mistake, NumberKey, Quantity


def number_key(value, decimals=2, *, honest=None, mistakes=None, **fields):
    """The range is `honest`, or the value alone, widened by half a unit. `mistakes` are (value, credit) by cause."""
    margin = fields.get("tolerance") or (0 if fields.get("count") else 0.5 * 10.0**-decimals)
    low, high = honest or (value, value)
    named = tuple(
        Mistake(cause, "", f"About {cause}.", wrong, wrong - margin, wrong + margin, credit)
        for cause, (wrong, credit) in (mistakes or {}).items()
    )
    fields = {"formulas": ("b",), "quantities": {"b": Quantity(value)}, "mistakes": named} | fields
    return NumberKey(value=value, low=low - margin, high=high + margin, decimals=decimals, **fields)
