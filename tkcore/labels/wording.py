"""Values as a message shows them."""


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def share_text(share: float) -> str:
    """A percentage, with decimals only near 0% and 100%, where they matter."""
    margin = min(share, 1 - share)
    if margin == 0 or margin >= 0.095:
        return f"{share:.0%}"
    return f"{share:.1%}" if margin >= 0.001 else f"{share:.2%}"


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.{3 if p < 0.1 else 2}f}"
