"""The Symbol font, which draws Greek letters and signs in the places of other characters."""

# Its codes from 0x20 and from 0xA0, as Adobe lists them. The pieces of tall brackets are spaces here.
_LOW = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_ αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
_HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…  ↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑           ⟩∫"
_PRIVATE_USE = 0xF000  # Windows adds this to the codes of any font of symbols.

SYMBOL_FONT = {
    offset + code: character
    for first, characters in ((0x20, _LOW), (0xA0, _HIGH.ljust(0x5F)))
    for code, character in enumerate(characters, first)
    for offset in (0, _PRIVATE_USE)
}
