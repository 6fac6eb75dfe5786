"""What `help` says. The tests run every example, and compare what it prints."""

from logicprob.errors import LogicprobError

USAGE = {
    "assume": ("assume φ", "an axiom: certain, and not evidence"),
    "observe": ("observe φ", "evidence, which is learned from"),
    "believe": ("believe P φ [given ψ] [for each x]", "a probability: 0.3, 30%, 1/3, or a range 0.2..0.5"),
    "consider": ("consider φ", "a hypothesis to keep in mind"),
    "domain": ("domain NAME = {a, b} or m..n", "a predicate that is true of just these, which all differ"),
    "define": ("define [P] HEAD [if φ]", "a cause: the head holds only where such lines derive it"),
    "close": ("close [SHARE] NAME", "the predicate is false unless a statement says otherwise"),
    "retract": ("retract φ", "withdraw what was said of φ"),
    "prob": ("prob φ [given ψ] [for each x]", "how likely it is"),
    "bounds": ("bounds φ [given ψ]", "what the statements alone allow, with no guessing"),
    "follows": ("follows φ", "how likely it is to be a consequence of the facts"),
    "explain": ("explain φ [given ψ]", "the proof, or what moved it"),
    "predict": ("predict TERM [given ψ]", "its likely values"),
    "likeliest": ("likeliest [a, b, …] [given ψ]", "the likeliest joint values; alone, a puzzle's solution"),
    "rank": ("rank φ [given ψ] [for each x]", "the named individuals, likeliest first"),
    "hypotheses": ("hypotheses", "what is considered or discovered, likeliest first"),
    "rates": ("rates", "how often each observed predicate holds"),
    "suggest": ("suggest φ", "what to observe next, to learn about φ"),
    "think": ("think φ", "search harder for a proof"),
    "expect": ("expect P φ [given ψ]", "like prob, and a script fails unless it is in that range"),
    "watch": ("watch φ", "show φ after each statement, until `unwatch`"),
    "list": ("list", "all that has been said"),
    "undo": ("undo", "take back the last change"),
    "set": ("set NAME VALUE", "theory, level, prior, solver, discover or memory"),
    "load": ("load FILE", "a saved file, a script, or a .csv, .bif, .pl, TPTP or DIMACS file"),
    "save": ("save FILE", "write the settings and statements as a script"),
    "quit": ("quit", "leave"),
}

_THREE_WAYS = """\
Three ways to tell it something. An assumption is certain and teaches nothing:
  > assume Black(a) & Black(b) & Black(c)
  > prob Black(d)
  P(Black(d)) = 0.5  [exact]
An observation is certain too, and it is evidence about what has not been seen:
  > observe White(a) & White(b) & White(c)
  > prob White(d)
  P(White(d)) = 0.9208  [exact]
A belief is a number of your own, which holds before any observation:
  > believe 0.2 Grey(x) for each x
  > prob Grey(d)
  P(Grey(d)) = 0.2  [exact]"""

_DIAGNOSIS = """\
Stated probabilities, as in a Bayesian network:
  > believe 1% Ill
  > believe 0.9 Positive given Ill
  > believe 0.05 Positive given ~Ill
  > prob Ill given Positive
  P(Ill given Positive) = 0.1538  [exact]"""

_BOUNDS = """\
`prob` fills in what the statements leave open; `bounds` does not:
  > believe 0.7 A
  > believe 0.8 A -> B
  > prob B
  P(B) = 0.65  [exact]
  > bounds B
  P(B) is between 0.5 and 0.8  [exact]"""

_PROOF = """\
What is proved gets exactly 1:
  > assume forall x. Man(x) -> Mortal(x)
  > observe Man(socrates)
  > explain Mortal(socrates)
  P(Mortal(socrates)) = 1  [proved]
  It follows from:
    assume forall x. Man(x) -> Mortal(x)
    observe Man(socrates)"""

_LEARNING = """\
Hypotheses gain from their instances:
  > consider forall x. Black(x)
  > observe Black(a) & Black(b) & Black(c)
  > hypotheses
  P(forall x. Black(x)) = 0.604"""

_ARITHMETIC = """\
+, *, ^ and < mean nothing until a theory is set, or a range, a count or a sum is used:
  > set theory arithmetic
  > assume n = 6
  > predict n * 7
  P(n * 7 = 42) = 1"""

_PUZZLE = """\
Solutions are equally likely:
  > domain Suspect = {plum, green, white}
  > assume exists! p in Suspect. Guilty(p)
  > assume count{Guilty(plum), Guilty(green)} = 0
  > rank Guilty(x)
  P(Guilty(white)) = 1
  P(Guilty(plum)) = 0
  P(Guilty(green)) = 0"""

_DICE = """\
  > assume a in 1..6 & b in 1..6
  > likeliest a, b given a - b = 5
  a = 6
  b = 1
  together with probability 1"""

_CAUSES = """\
Each cause acts independently, and nothing else does:
  > assume Meets(ann, bob)
  > close Meets
  > define 0.5 Ill(ann)
  > define 0.3 Ill(y) if Meets(x, y) & Ill(x)
  > prob Ill(bob)
  P(Ill(bob)) = 0.15  [exact]"""

_SYNTAX = """\
Sentences, with the tightest connective first:
  Rain   Loves(ann, mother(bob))   s = t   s != t   s < t   true   false
  ~φ   φ & ψ   φ | ψ   φ xor ψ   φ -> ψ   φ <-> ψ      or: ¬ ∧ ∨ ⊕ → ↔, or: not and or implies iff
  forall x, y. φ   exists x. φ                         or: ∀ ∃
  one_of(A, B, C)   distinct(a, b, c)   "any name at all"
Finite worlds, where a set is a domain, {a, b} or m..n:
  t in SET   forall x in SET. φ   exists! x in SET. φ   1 < (t - 3) mod 4 <= t / 2
  count{x in SET. φ}   count{A, B, C}   sum{x in SET. t if φ}   distinct{x in SET. t}
A sentence may run on to the next line inside open brackets."""

EXAMPLES = {
    "assume": [_THREE_WAYS],
    "observe": [_THREE_WAYS],
    "believe": [_DIAGNOSIS, _THREE_WAYS],
    "prob": [_DIAGNOSIS],
    "bounds": [_BOUNDS],
    "explain": [_PROOF],
    "consider": [_LEARNING],
    "hypotheses": [_LEARNING],
    "predict": [_ARITHMETIC],
    "domain": [_PUZZLE],
    "rank": [_PUZZLE],
    "likeliest": [_DICE],
    "define": [_CAUSES],
    "close": [_CAUSES],
    "set": [_ARITHMETIC],
    "syntax": [_SYNTAX],
}


def help_text(topic: str) -> str:
    if topic and topic not in USAGE and topic not in EXAMPLES:
        raise LogicprobError(f"there is no help on {topic[:60]!r}; try help, help syntax, or help and a command")
    listed = [USAGE[topic]] if topic in USAGE else [] if topic else USAGE.values()
    usage = "\n".join(f"{form:36}{meaning}" for form, meaning in listed)
    examples = EXAMPLES.get(topic, []) if topic else [_THREE_WAYS, "For more: help syntax, help believe, and so on."]
    return "\n\n".join(filter(None, [usage, *examples]))
