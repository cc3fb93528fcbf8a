"""The classes of English words that the patterns for requests are written in."""

from aunx.routing.words import word_set

CONTRACTIONS = {
    **{f"{word}'s": f"{word} is" for word in word_set("it what that there who where how here something anything")},
    **{f"{word}nt": f"{word} not" for word in word_set("do does did is are was has have should would could")},
    **dict.fromkeys(("can't", "cant", "cannot"), "can not"),
    **dict.fromkeys(("won't", "wont"), "will not"),
    **dict.fromkeys(("let's", "lets"), "we should"),
    "dod": "definition of done",
    "spell-check": "spellcheck",
    **dict.fromkeys(("tl", "tldr"), "summarise"),
    **dict.fromkeys(("pls", "plz"), "please"),
    "whats": "what is",
    "im": "i am",
    "ive": "i have",
    "u": "you",
    "thru": "through",
    "versus": "vs",
    "->": "arrow",
}
PLEASANTRIES = word_set(
    """and then but so or also just now ok okay hey hi hello um uh well actually quickly simply maybe first next finally
    basically auto quick right alright oh yeah sorry anyway carefully properly briefly"""
)
# The longer of two that start alike comes first.
_OPENERS = """please, kindly, would you mind, do you mind, mind, can you, could you, would you, will you, can we,
    could we, can someone, could someone, i would like you to, i want you to, i need you to, i would like to, i
    just want to, i want to, i need to, we need to, we want to, we would like to, we have to, we should, you
    should, need to, need you to, time to, go ahead, i would appreciate it if you could, i was wondering if you
    could, do you think you could, are you able to, help me, help us, any chance you could, any chance you can, i
    need someone to, be able to, i am trying to, i would love to, would it be possible to"""
OPENERS = tuple(" ".join(opener.split()) + " " for opener in _OPENERS.split(","))
# In capitals, yet not the name of anyone's product.
COMMON_NAMES = word_set(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
    september october november december ok api cpu gpu ram ci cd sql csv json yaml xml html css url uri http cli ui
    ux id db pr mr qa pdf utc iso dag orm dto dom readme todo dockerfile makefile jenkinsfile english tty ttl dns
    tcp udp ssh utf ascii png svg jpeg rest crud ide os vm rss ai android ios adr etl get post or and not"""
)
# After a clause's first word, one of these shows that word to be a noun.
FINITE = word_set(
    """is are was were has have had does did can will keeps keep says said claims fails failed crashes crashed
    breaks broke went goes takes took should need needs must seems looks returns throws shows gets got hangs
    stopped stops flagged found thinks doubled"""
)

_CLASSES = {
    "det": """the a an this that these those my our your its their all every each both some any another it them me us
        everything""",
    "link": "what why how whether if where which who when to for with in on at from by of out up through over into",
    "aux": "is are was were do does did has have can could will would am",
    "ours": "we our ours us my here",
    "all": "all every each everything everywhere throughout across globally",
    "period": """second minute hour day night week month morning time request run login visit load start frame tick
        deploy commit push keystroke""",
    """say""": """say said claim allege insist swear swore report flag think thinks reckon believe complain warn
        mention assert suggest told comment raise filed state""",
    """claimer""": """someone somebody reviewer bot linter scanner scan analyzer analyser qa support user customer
        ticket issue report pentest pentester audit auditor colleague teammate coworker tester agent contractor he
        she they review researcher tool description author dev intern NAME NUMBER""",
    """real""": """real true right correct legit legitimate valid genuine accurate exploitable reachable reproducible
        so wrong bogus noise""",
    """done""": """done finished complete completed fixed resolved met satisfied delivered gone closed addressed
        implemented""",
    "truly": "really actually truly genuinely indeed",
    """flaw""": """bug problem issue mistake flaw error smell weakness hole gap vulnerability risk race leak regression
        pitfall inconsistency gotcha footgun antipattern concern oversight defect offender deadlock injection""",
    """bad""": """wrong off dangerous risky unsafe fragile broken sloppy confusing unclear suspicious sketchy fishy
        dumb stupid silly insecure missing missed overlooked weak smelly odd alarming scary dodgy embarrassing ugly
        hacky janky brittle questionable redundant overcomplicated unsound incorrect horrible unidiomatic worry
        worrying""",
    """good""": """good ok okay fine sane sound safe solid correct idiomatic maintainable robust reasonable clean right
        secure sensible readable""",
    "work": """diff pr mr patch branch commit change changeset code implementation draft rewrite refactor submission""",
    "place": """repo repository codebase code project file folder directory module package class function method script
        service component helper config lockfile makefile test handler endpoint table monorepo source""",
    """symptom""": """crash fail failure hang pegged pegs exploded balloon jump glitch freeze froze stall stuck slow
        slower sluggish flaky leak spike creep climb vanish disappear timeout oom deadlock broke broken break
        regress drift stutter flicker lag corrupt garbled duplicate twice blank different differ inconsistent drain
        mismatch discrepancy disagree disconnect doubled tripled dies died die dropping missing wrong stale
        segfault panic nan 500 500s 502 502s 503 503s 504 504s restarting grows growing""",
    """erratic""": """intermittent intermittently sporadic sporadically randomly occasionally occasional sometimes
        mysterious mysteriously weird weirdly strange inexplicably suddenly unexplained nondeterministic heisenbug
        somehow""",
    "people": """user customer people person member employee client patient subscriber visitor student applicant someone
        stranger driver rider child kid candidate tenant guest""",
    """destroy""": """delete deletion drop remove removal purge wipe erase truncate destroy prune overwrite nuke clear
        empty expire""",
    """store""": """table column database db bucket volume backup snapshot account record row tenant data workspace
        disk cluster partition collection upload history archive""",
    "inner": """our here CODE codebase repo repository monorepo lockfile""",
    "registry": "npm pypi crates.io github rubygems maven nuget homebrew dockerhub reddit",
    "scheme": """plan approach strategy architecture design roadmap proposal blueprint rfc adr structure option tradeoff
        alternative""",
    "fresh": "latest newest current currently recent recently nowadays today upcoming lately",
    "market": """price pricing cost licence license quota tier release version changelog roadmap support policy rule
        regulation law guidance guideline recommendation standard spec benchmark status limit requirement""",
    "offering": """library lib crate package framework tool plugin provider vendor service sdk alternative product gem
        extension platform host dataset paper article""",
    """thing""": """button endpoint api route page screen component widget form field modal dialog menu tab toggle flag
        option command subcommand cli test hook handler middleware job worker queue cache table column index
        migration script function method class module service feature filter search pagination validation logging
        metric dashboard chart export import upload download notification email webhook integration support mode
        theme layout animation tooltip spinner sidebar header footer navbar banner badge icon shortcut completion
        parser client server pipeline workflow dockerfile config setting retry timeout limit limiter query view
        model schema plugin wrapper message adapter benchmark bug picker dropdown slider counter link list editor
        preview sync login logout app bot timer overlay selector panel image video audio string database disk node
        container cron macro generator renderer linter rule thread input box count card feed ui widget tracker
        scroll docstring""",
    "prose": """readme changelog doc documentation docstring javadoc jsdoc godoc rustdoc glossary tutorial handbook
        wiki faq essay prose wording paragraph sentence footnote guide manual quickstart blog newsletter comment
        contributing contributors markdown heading adr postmortem explainer cheatsheet primer runbook writeup howto
        announcement PAGE""",
    "slip": """typo misspelt misspelled misspelling spelling grammar grammatical punctuation proofread reword rephrase
        capitalisation capitalization copyedit spellcheck""",
    "layout": """whitespace indentation reindent reformat formatting crlf prettier gofmt rustfmt rewrap reflow""",
}
CLASSES = {name: word_set(words) for name, words in _CLASSES.items()}
