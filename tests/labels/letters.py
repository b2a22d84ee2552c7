"""A made-up corpus of letters, with the writer and the letter packed into metadata nodes."""

WRITERS = [f"WRITER_{name}:{sex}" for name, sex in zip("ABCDEFGHIJKL", ["FEMALE", "MALE"] * 6, strict=True)]


def letter(writer, year, number):
    """Women write `do not`, and men `not` after the verb."""
    trees = []
    for line in range(4):
        verb = ["know", "write", "send", "fear"][line]
        negated = f"(DOP do) (NEG not) (VB {verb})" if ":FEMALE" in writer else f"(VBP {verb}) (NEG not)"
        trees.append(
            f"( (METADATA (AUTHOR {writer}:_:{1560 + len(writer)}) (LETTER FOX_{number:03}:E2:{year}:COPY))\n"
            f"  (IP-MAT (NP-SBJ (PRO I)) {negated} (NP-OB1 (N thing{number}x{line})) (PUNC .))\n"
            f"  (ID FOX{number},1.{line}))\n\n( (CODE <P_{line}>))\n\n"
        )
    return "".join(trees)


def letter_files():
    """Each writer has a file with letters from 1570, 1600 and 1641. The first one's last is dated `1641?`."""
    return {
        f"{writer[7].lower()}.psd": "".join(
            letter(writer, year + "?" * (year == "1641" and not place), 3 * place + number)
            for number, year in enumerate(["1570", "1600", "1641"])
        )
        for place, writer in enumerate(WRITERS)
    }
