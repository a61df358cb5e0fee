"""Combat odds for any turn-based game: who wins and how often, how a fight unfolds, and what to change.

>>> import warodds
>>> round(warodds.load("dragon-rescue").odds().wins["heroes"].p, 5)
0.90122
"""

from . import _native
from ._comparison import Compared, Comparison, Difference
from ._errors import Error, InputError, Interrupted, NotFoundError, ResultWarning, TooLargeError
from ._expectations import Expectation, RulesTest, TestedFile, TestRun
from ._figures import (
    Aim,
    Alternative,
    Condition,
    Distribution,
    FightVerdict,
    Figures,
    Mean,
    Odds,
    Play,
    Probability,
    SummonOdds,
    Table,
    TableRow,
    UnitOdds,
    VerdictSign,
)
from ._imports import import_characters, import_monsters, import_war, war
from ._libraries import balance, matrix, teams
from ._maps import Map, Move, Tile, TileChange
from ._options import Options, Progress, ReplayOptions
from ._plan import Decision, GamePlan, Mistake, Mix, OptionUse, SideScore
from ._profile import Profile, ProfilePart, ProfileTrait
from ._replay import Choice, ChoiceOption, Line, Replay, UnitStory
from ._result import Result
from ._rolls import RollChance, Rolls, RollTotal, roll
from ._rosters import Adjustment, Balance, BalancedMatch, BalancedUnit, BalanceGoal, TeamPair, Teams, TeamUnit
from ._scenario import Scenario, compare, load, rate, run_tests
from ._studies import Advice, Best, Change, Goal, Match, Matrix, Point, Standing, Sweep, Trial, Tuning
from ._texts import check, examples, libraries, list_units, new, rules, schema, show
from ._worth import Credit, KnownUnit, PartCredit, Rating, RatingTrial, RoundCredit, UnitCredit, Work

__version__: str = _native.VERSION

__all__ = [
    "Adjustment",
    "Advice",
    "Aim",
    "Alternative",
    "Balance",
    "BalanceGoal",
    "BalancedMatch",
    "BalancedUnit",
    "Best",
    "Change",
    "Choice",
    "ChoiceOption",
    "Compared",
    "Comparison",
    "Condition",
    "Credit",
    "Decision",
    "Difference",
    "Distribution",
    "Error",
    "Expectation",
    "FightVerdict",
    "Figures",
    "GamePlan",
    "Goal",
    "InputError",
    "Interrupted",
    "KnownUnit",
    "Line",
    "Map",
    "Match",
    "Matrix",
    "Mean",
    "Mistake",
    "Mix",
    "Move",
    "NotFoundError",
    "Odds",
    "OptionUse",
    "Options",
    "PartCredit",
    "Play",
    "Point",
    "Probability",
    "Profile",
    "ProfilePart",
    "ProfileTrait",
    "Progress",
    "Rating",
    "RatingTrial",
    "Replay",
    "ReplayOptions",
    "Result",
    "ResultWarning",
    "RollChance",
    "RollTotal",
    "Rolls",
    "RoundCredit",
    "RulesTest",
    "Scenario",
    "SideScore",
    "Standing",
    "SummonOdds",
    "Sweep",
    "Table",
    "TableRow",
    "TeamPair",
    "TeamUnit",
    "Teams",
    "TestRun",
    "TestedFile",
    "Tile",
    "TileChange",
    "TooLargeError",
    "Trial",
    "Tuning",
    "UnitCredit",
    "UnitOdds",
    "UnitStory",
    "VerdictSign",
    "Work",
    "balance",
    "check",
    "compare",
    "examples",
    "import_characters",
    "import_monsters",
    "import_war",
    "libraries",
    "list_units",
    "load",
    "matrix",
    "new",
    "rate",
    "roll",
    "rules",
    "run_tests",
    "schema",
    "show",
    "teams",
    "war",
]
