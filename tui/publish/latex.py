"""A table for a LaTeX document, in which every cell stays text."""

from ..formats import Grid
from ..text import printable

_LONGEST_PAGE = 40  # rows
_WIDEST_CELL = 28  # characters; a column with longer ones is wrapped
_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*-'"},  # they would join what stands before them
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        "Δ": r"$\Delta$",
        "→": r"$\rightarrow$",
        "±": r"$\pm$",
    }
)


def as_latex(grid: Grid, caption: str) -> str:
    def line(cells: list[str]) -> str:
        return " & ".join(printable(cell).translate(_ESCAPES) for cell in cells) + r" \\"

    widths = [max(map(len, column)) for column in zip(grid.header, *grid.rows, strict=True)]
    columns = "".join(
        "r" if is_number else "l" if width <= _WIDEST_CELL else r"p{0.25\linewidth}"
        for is_number, width in zip(grid.numeric, widths, strict=True)
    )
    title = rf"\caption{{{printable(caption).translate(_ESCAPES)}}}"
    head, body = [r"\toprule", line(grid.header), r"\midrule"], [*map(line, grid.rows), r"\bottomrule"]
    if len(grid.rows) > _LONGEST_PAGE:
        packages = "booktabs, longtable"
        table = [rf"{{\small\begin{{longtable}}{{{columns}}}", title + r" \\", *head, r"\endfirsthead", *head]
        table += [r"\endhead", *body, r"\end{longtable}}"]
    else:
        packages = "booktabs"
        table = [r"\begin{table}", r"\centering\small", title, rf"\begin{{tabular}}{{{columns}}}", *head, *body]
        table += [r"\end{tabular}", r"\end{table}"]
    needs = (
        f"% Needs \\usepackage{{{packages}}} and \\usepackage[T1]{{fontenc}}; for other scripts, LuaLaTeX and a font."
    )
    return "\n".join([needs, *table, ""])
