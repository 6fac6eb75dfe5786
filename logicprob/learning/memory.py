"""Limited memory (§5.3): old observations give way to statements of what they taught.

Answers stay a pure function of the statements, so a reasoner that forgets saves and loads like any other.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count

from logicprob.learning.cases import Cases, names, with_facts, within_room
from logicprob.learning.equations import Fact
from logicprob.learning.learner import Learner
from logicprob.learning.records import outcome, read_records
from logicprob.logic.clauses import leaves, release_caches, symbol
from logicprob.logic.knowledge import Knowledge
from logicprob.logic.rewriting import as_entry
from logicprob.logic.statements import Statement
from logicprob.syntax.canonical import conjoin, conjuncts, from_form, negate
from logicprob.syntax.statements import MAX_TIMES, Kind, Said
from logicprob.syntax.trees import Sentence

_EXAMPLES, _EXCEPTIONS, _ALL_EXAMPLES = 40, 8, 200  # values kept: of a function, beyond those, and of all functions
_TALLIED = 32  # different values counted for one function
_BATCH = 100  # a larger memory forgets a hundredth of itself at once, since each time costs as much as it holds
_SWEEP = 200  # times of forgetting, after which caches let go of what was forgotten
_times = count(1)


def after_forgetting(knowledge: Knowledge, learner: Learner, memory: int) -> Knowledge:
    """The knowledge itself if it has no more than that many observations, and otherwise a successor that has not."""
    statements = list(knowledge.statements.values())
    observed = [statement for statement in statements if statement.kind == "observe"]
    # What is observed near a definition or a closed predicate is about those very individuals, and is kept.
    observed = [s for s in observed if not any(group.derives for group in knowledge.groups.around([s.form]))]
    if len(observed) <= memory:
        return knowledge
    if not next(_times) % _SWEEP:
        release_caches()
    old = dict.fromkeys(observed[: len(observed) - memory + memory // _BATCH])
    standing = [s for s in statements if s not in old and s.kind not in ("remember", "tally")]
    facts = [fact for statement in old for fact in conjuncts(statement.form)]

    lines = [statement for statement in statements if statement.kind == "remember"]
    examples = [line.form for line in lines if _as_value(line.form)]
    tallies = Counter({s.sentence: s.said.times for s in statements if s.kind == "tally"})
    _take_values(filter(_as_value, facts), examples, tallies, learner)

    cases = Cases({line.sentence: line.said.times for line in lines if not _as_value(line.form)})
    in_use = {name for statement in standing for name in names(statement.topic)}
    cases = with_facts(cases, (fact for fact in facts if not _as_value(fact)), in_use)
    cases = within_room(cases, knowledge.groups)

    taught = [*_lines("remember", Counter(examples)), *_lines("remember", cases), *_lines("tally", tallies)]
    known = {statement.said: statement for statement in statements}
    lessons = [known.get(said) or knowledge.read([said])[0] for said in taught]
    successor = Knowledge(knowledge.theory, lessons + standing)
    if lost := _lost_verdicts(knowledge, successor, standing):
        successor = Knowledge(knowledge.theory, lessons + knowledge.read(lost) + standing)
    if not all(successor.supports(statement) for statement in standing if statement.kind == "lemma"):
        sound = (s for s in successor.statements.values() if s.kind != "lemma" or successor.supports(s))
        return Knowledge(knowledge.theory, sound)
    return successor


def _lines(kind: Kind, counts: Counter[Sentence]) -> list[Said]:
    """Counts that grow too large are halved together, which keeps their proportions."""
    divisor = 1 + counts.total() // MAX_TIMES
    return [Said(kind, sentence, times=-(-times // divisor)) for sentence, times in counts.items()]


def _as_value(form: Sentence) -> Fact | None:
    entry = as_entry(form)
    return entry if entry is not None and entry[0][1] else None


def _take_values(
    values: Iterable[Sentence], examples: list[Sentence], tallies: Counter[Sentence], learner: Learner
) -> None:
    """A function's first values are what its laws are found from, and its first exceptions refute them."""
    for form in (form for form in values if form not in examples):
        function, value = symbol(form.args[0]), form.args[1].name
        cell = function[0], tuple(arg.name for arg in form.args[0].args)
        kept = [example.args[1].name for example in examples if symbol(example.args[0]) == function]
        derived = None if len(kept) < _EXAMPLES else learner.table(function).derive(cell)
        if len(kept) < _EXAMPLES + _EXCEPTIONS * (value not in (kept if derived is None else [derived])):
            examples += [form] * (len(examples) < _ALL_EXAMPLES)
        else:
            record = read_records(_lines("tally", tallies)).get(function)
            # With no room for another value the counting stops, since what was counted so far is a fair sample.
            if derived is not None or record is None or len(record.values) < _TALLIED:
                tallies[outcome(function, value, derived)] += 1


def _lost_verdicts(before: Knowledge, after: Knowledge, standing: Sequence[Statement]) -> list[Said]:
    """For each hypothesis that was settled and no longer is, the verdict, subject to what may yet be retracted."""
    hypotheses = [s.form for s in standing if s.kind == "consider"]
    hypotheses += [leaf for s in standing for leaf in leaves(s.topic) if leaf.op == "forall" and leaf is not s.form]
    refuted = _refuted(before, list(dict.fromkeys(side for form in hypotheses for side in (form, negate(form)))))
    still, lost = _refuted(after, refuted), []
    for form in (form for form in refuted if form not in still):
        proof = before.proof(before.read([Said("observe", from_form(form))]))
        premises = [statement.form for statement in proof or standing if statement in standing]
        lost.append(Said("remember", from_form(negate(conjoin([form, *premises])))))
    return lost


def _refuted(knowledge: Knowledge, forms: list[Sentence]) -> list[Sentence]:
    if not forms:
        return []
    prover = knowledge.prover(knowledge.groups.scope(forms), [], forms)
    return [form for form in forms if prover.refute([form]) is not None]
