"""The displays of regression output: as a program prints it, or as a journal does."""

from collections.abc import Callable, Mapping, Sequence

from slopewise.core.blocks import Block, Equation, Grid
from slopewise.core.errors import SlopewiseError
from slopewise.core.estimation.estimator import Feature
from slopewise.core.estimation.ols import OlsFit
from slopewise.core.estimation.restrictions import is_zero
from slopewise.core.estimation.specification import CLASSICAL_OLS
from slopewise.generator.displays import display
from slopewise.generator.displays.data_and_equations import print_to
from slopewise.generator.displays.software import excel_output, r_output, spss_output, stata_output, statsmodels_output
from slopewise.generator.displays.software.journal import journal_table
from slopewise.generator.displays.software.printout import Printout, first_shown
from slopewise.generator.quantities.restriction_code import wald_statistic
from slopewise.generator.quantities.student_model import StudentModel
from slopewise.generator.workspace import Workspace

_SUMMARIES: dict[str, Callable[[OlsFit], Printout]] = {
    "statsmodels": statsmodels_output.summary,
    "stata": stata_output.summary,
    "spss": spss_output.summary,
    "excel": excel_output.summary,
}
_TABLES: dict[str, Callable[[OlsFit], Printout]] = {
    "r": r_output.coefficients,
    "statsmodels": statsmodels_output.coefficients,
    "stata": stata_output.coefficients,
    "spss": spss_output.coefficients,
    "excel": excel_output.coefficients,
}


@display(
    "summary", "The whole regression output, in the layout of the exercise's `software`.", needs=Feature.LINEAR_MODEL
)
def summary(workspace: Workspace) -> Sequence[Block]:
    model, software = workspace.model, workspace.spec.software
    method = model.fit.method
    _check_software(workspace)
    if software != "stata" and (method.absorb or (software == "r" and method.is_robust)):
        # R's summary knows no robust errors, and with indicators each program's F would test the fixed effects too.
        table = coefficients(workspace)
        return (*table, Equation(f"n = {model.fit.n:,}; {model.symbol('r2')} = {print_to(4, workspace, 'r2')}"))
    if software == "r":
        blocks, printed = r_output.summary(model.ols, workspace.rows)
    else:
        blocks, printed = _SUMMARIES[software](model.ols)
    _note_printed(model, printed)
    return (*blocks, *with_more_digits(workspace, model))


@display("coefficients", "Only the coefficient table of the regression output.", needs=Feature.LINEAR_MODEL)
def coefficients(workspace: Workspace) -> Sequence[Block]:
    _check_software(workspace)
    blocks, printed = _TABLES[workspace.spec.software](workspace.model.ols)
    _note_printed(workspace.model, printed)
    return (*blocks, *with_more_digits(workspace, workspace.model))


@display(
    "models",
    "A journal's table of the exercise's models: coefficients, standard errors, stars, R² and N.",
    needs=Feature.LINEAR_MODEL,
)
def models(workspace: Workspace) -> Sequence[Block]:
    blocks, printed = journal_table([(model.name, model.fit) for model in workspace.models.values()], workspace.words)
    for model in workspace.models.values():
        _note_printed(model, printed[model.name])
    return (*blocks, *(grid for model in workspace.models.values() for grid in with_more_digits(workspace, model)))


def _check_software(workspace: Workspace) -> None:
    if workspace.spec.software in ("spss", "excel") and workspace.model.fit.method != CLASSICAL_OLS:
        raise SlopewiseError(
            f"The output of a {workspace.model.estimator.name} can be shown with `software` set to r, statsmodels or "
            "stata, or as `estimates` or `models`."
        )


def _note_printed(model: StudentModel, printed: Mapping[str, str]) -> None:
    """Leaves out what no question may use, such as the intercept beside absorbed effects."""
    if model.fit.method != CLASSICAL_OLS:
        unused = {f"{stem}0" for stem in model.estimator.per_term} if model.fit.method.absorb else set()
        if "f" in printed and model.fit.model_df and not model.estimator.quantity("f"):
            slopes = range(model.formula.intercept, len(model.design.names))
            model.prints({wald_statistic(model, [is_zero(model.design, index) for index in slopes]): printed["f"]})
        printed = {
            name: text for name, text in printed.items() if model.estimator.quantity(name) and name not in unused
        }
    model.prints(printed)


def with_more_digits(workspace: Workspace, model: StudentModel) -> Sequence[Grid]:
    """A second table of estimates, where the questions need more digits than the program's layout prints."""
    if not workspace.more_digits:
        return ()
    rows = tuple(
        (term, *(print_to(4, workspace, f"{stem}{index}", model) for stem in ("b", "se")))
        for index, term in enumerate(model.design.names)
        if index >= first_shown(model.fit)
    )
    of_model = f" of model {model.name}" if len(workspace.models) > 1 else ""
    note = f"{model.symbol('r2')} = {print_to(4, workspace, 'r2', model)}" if "r2" in model.printed else ""
    caption = f"The estimates{of_model} with more digits, to use in your calculations"
    return [Grid(("Term", "Coefficient", "Standard error"), rows, caption, note)]
