"""Attributes that nothing else touches, such as each of a thousand facts like `age(ann) = 34`.

If nothing equates Ann with anyone, she may be one of a kind. If nothing else speaks of her age, or of everyone's,
that age may then be anything. So the fact is *idle*: it has no bearing on a question that does not name her.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from logicprob.logic.clauses import remembered, symbol
from logicprob.logic.rewriting import as_attribute
from logicprob.logic.statements import Part, vocabulary
from logicprob.syntax.trees import Sentence, walk


class Idle:
    def __init__(self) -> None:
        self.parts: dict[int, Part] = {}
        self.touched: set[Hashable] = set()
        self.sleeping: defaultdict[Hashable, list[Part]] = defaultdict(list)  # by what would wake them

    def add(self, part: Part) -> list[Part]:
        """Returns the parts that are not idle after all: this one, perhaps, and those that it touches."""
        triggers = _triggers(part.form) if part.role in ("assume", "observe") else ()
        is_idle = bool(triggers) and self.touched.isdisjoint(triggers)
        awake = [] if is_idle else [part]
        for touch in _touches(part.form):
            self.touched.add(touch)
            for other in self.sleeping.pop(touch, ()):
                if self.parts.pop(other.number, None) is not None:
                    awake.append(other)
        if is_idle:
            self.parts[part.number] = part
            for trigger in triggers:
                self.sleeping[trigger].append(part)
        return awake

    def called_up(self, forms: Iterable[Sentence]) -> list[Part]:
        """Those about someone whom the forms name, or about a function that they quantify over."""
        triggers = [trigger for form in forms for trigger in (*vocabulary(form).constants, *_touches(form))]
        found = {part.number: part for trigger in triggers for part in self.sleeping.get(trigger, ())}
        return [part for number, part in found.items() if number in self.parts]

    def among(self, groups: Iterable[list[Part]]) -> list[Part]:
        return [part for parts in groups for part in parts if part.number in self.parts] if self.parts else []


def _triggers(form: Sentence) -> tuple[Hashable, ...]:
    """For an attribute: its subject being equated, its function being quantified over, and the two meeting again."""
    if (attribute := as_attribute(form)) is None:
        return ()
    term, value = attribute
    subject = next(arg for arg in term.args if arg.op != "numeral")
    return () if subject is value or term.name == "S" else (subject, symbol(term), (symbol(term), subject))


@remembered
def _touches(form: Sentence) -> tuple[Hashable, ...]:
    if not vocabulary(form).reaches:
        return ()
    nodes = list(walk([form]))
    terms = [node for node in nodes if node.op == "apply" and node.args]
    sides = [side for node in nodes if node.op == "equals" for side in node.args if side.op == "apply"]
    found: list[Hashable] = [side for side in sides if not side.args]
    found += [(symbol(term), arg) for term in terms for arg in term.args if arg.op == "apply" and not arg.args]
    return *found, *(map(symbol, terms) if any(node.op == "forall" for node in nodes) else ())
