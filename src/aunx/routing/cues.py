"""What speaks for each role in a request: the verbs that it orders, and patterns with their weights."""

from aunx.routing.words import word_set

# As the first word of an order. One that is not here, followed by an object, counts as building.
VERBS = {
    "verify": word_set(
        "verify confirm reproduce repro prove disprove establish settle recheck retest substantiate replicate"
    ),
    "review": word_set(
        "review audit critique inspect nitpick proofread scrutinise scrutinize vet roast criticise criticize"
    ),
    "plan": word_set(
        """design architect plan debug diagnose investigate troubleshoot brainstorm propose sketch outline weigh decide
        strategise strategize rethink reconsider redesign devise think scope estimate prioritise prioritize advise"""
    ),
    "research": word_set("research google survey browse"),
    "read": word_set(
        "read explain summarise summarize describe digest trace recap locate remind clarify skim understand enumerate"
    ),
    "bulk": word_set(
        """rename reformat alphabetise alphabetize classify categorise categorize lowercase uppercase rewrap reflow renumber
        reindent bump lint relabel retag transcode capitalise capitalize unindent spellcheck"""
    ),
    "build": word_set(
        """add implement create write build make fix patch change update set put support enable disable allow let handle
        cache debounce throttle refactor extract split move migrate port wire hook expose introduce remove delete drop swap
        switch use store send display hide render retry log emit return raise throw parse serve load lazy integrate
        install configure setup scaffold generate draft rewrite document extend improve optimise optimize speed reduce
        increase prevent stop block restrict require enforce encrypt hash mask redact rotate revoke grant purge wipe
        truncate backfill deploy upgrade downgrade pin tidy clean simplify merge inline wrap replace convert turn sort
        format validate sanitise sanitize escape paginate center centre align style animate persist sync schedule finish
        code develop offer pass flip cut trim shorten expand reword rephrase polish tweak adjust edit modify correct repair
        resolve revert restore limit cap bundle publish mock stub cover instrument translate strip tag label normalise
        normalize dedupe deduplicate resize compress prefix mark redirect accept reject skip include apply harden lock"""
    ),
}
# Verbs that say nothing by themselves: the patterns decide.
NEUTRAL = word_set(
    """tell show give get find look check see go take walk talk run try test list search scan sweep point pull have be do is
    are was were does did has can could will would should am what which who where when why how not no thanks thank love
    like if as for in on at of to with from by about after before since because while that this it i we you they there
    here compare evaluate assess analyse analyze examine consider figure work dig leave keep mind forget ignore hold hang
    all both half such quite only even maybe without under over into across throughout than given per does count help
    say approve dig track chase call often ever still way twice once what guess bet hope wish miss enjoy flag got nice good great suggest recommend choose pick lay map come"""
)
# Orders that are mechanical when they are about many things.
EDITS = (
    "replace/convert/change/update/swap/switch/turn/put/move/remove/delete/strip/fix/correct/set/make/sort/format/tag"
    "/label/mark/normalise/normalize/dedupe/deduplicate/prefix/resize/compress/translate/trim/wrap/append/prepend"
    "/standardise/standardize/regenerate/reorder/pin/insert/stamp/rewrite/extract/bucket/group/apply/upgrade/migrate"
)

# Each line counts once, however many of its patterns match.
CUES: dict[str, list[tuple[float, str]]] = {
    "verify": [
        (
            6,
            "definition of done|acceptance/exit/success/completion criteria/criterion/check/condition ~ met/meet/pass"
            "|meet/met/satisfy/pass/against/through/fulfil/fulfill ~ criteria/criterion/checklist/acceptance"
            "|marked/declared/claimed/called as? @done|true/false positive|false alarm|pass or fail|sign off on"
            "|^ is it true/correct/right that|true or false|^ which *? *? *? are/is @real|^ make sure ~ not/no ~ more/longer/again|^ @aux ~ @truly @done/work/fix/close/stop/happen/exist/hold/pass/meet/solve"
            "|@aux it/that/this/they/he/she/those/these @truly/still? @real $|still true/valid/reproduce/reproducible"
            "|@truly the case|hold/stand up $|if/whether that/it/this/they/claim hold/stand|hold water"
            "|@real or not/false/noise/a/just|^ true/right/correct/legit/real/accurate $|is that/this/it a/an real/genuine/actual/true|^ can we call/close/mark/consider ~ @done|^ @aux ~ finding/claim/report/alert/warning ~ @real|really there"
            "|^ @aux ~ still happen/occur/reproduce/there/present/exist/broken/crash/fail/an"
            "|^ check/validate/test/triage ~ finding/claim/completion/acceptance|^ check/validate the/this/that/these bug? report",
        ),
        (
            4,
            "^ check/test/validate/determine that/whether/if|^ see if/whether ~ it/that/this/you/bug/fix/claim|^ double/fact check|^ find out whether/if"
            "|^ make sure|^ ensure that? ~ @truly/@done|^ validate/check the/this/that/my *? fix|^ validate/check ~ against"
            "|^ @aux ~ @done yet? $|^ @aux ~ meet/satisfy/fulfil/fulfill|^ @aux ~ match/deliver/cover/do ~ spec/ticket/requirement/story/brief/issue|^ check ~ is/are @done|^ did ~ fix/solve/close/work/resolve/finish"
            "|^ are we there/done|yes or no|^ try it|^ try to/and reproduce/repro/trigger|you can reproduce/repro/trigger"
            "|^ @aux it/they/we/he/she $|^ check each/every/all ~ requirement/criterion/criteria/item/point/claim|^ @aux ~ @done as/per/according|^ is ~ still a/an/broken/failing|^ @aux that/this been @done|^ check/validate ~ @done/works",
        ),
        (
            3,
            "says/claims/claimed/insists/swears/reckons/flagged/alleges/alleged|@claimer ~ said/thinks/believes"
            "|@claimer reports/reported/commented/complains/warns/told/found/filed/flags/raised|i was told|according to"
            "|supposedly/allegedly/reportedly/apparently/supposed/promised|i doubt|finding/findings from/in"
            "|ticket/spec/issue/story/task required/requires/asked/asks/promises",
        ),
        (
            2,
            "^ check/see/test/tell/find/run/@aux ~ @truly|no longer|if/whether the bug/problem/issue|which ~ @real/hold",
        ),
    ],
    "review": [
        (
            6,
            "^ look/go/read over|^ give/have ~ a *? read/look/skim/scan/pass|critical/careful/close/hard/fresh look/eye/read|^ leave/give me? note/comment/feedback|^ look/go/read/scan ~ for anything/everything/places/things|^ code/security/peer review|^ sanity check|once over|pair/set of eyes|second opinion/look"
            "|^ tear/pick/rip ~ apart|^ poke hole|^ be harsh/brutal/picky/ruthless/critical/honest|^ cast/run an/your eye"
            "|^ do/give/run/need/want/perform/conduct/i ~ a/an *? *? review/audit/critique $"
            "|^ do/give/run/need/want/perform/conduct/i ~ a/an *? *? review/audit/critique of/on|^ eyeball"
            "|any/your/some/give/want/like *? feedback/thoughts/critique/criticism on/about|^ feedback/thoughts on"
            "|ready/safe/good/ok/okay/fine to merge/ship/land|would ~ reviewer/senior/maintainer|critically"
            "|^ look/check/scan/sweep/comb/hunt/search/go/examine/read/analyse/analyze ~ for *? *? @flaw/@bad"
            "|^ go/look/comb/read ~ looking/checking/hunting for|^ point/call out|^ flag/spot/shout/yell"
            "|you see/spot/notice/find any/a/an/anything *? @flaw/@bad|did/have/am i miss/missed/overlook/forget/forgot/break"
            "|^ security/accessibility/performance/full audit/pass|^ do/run/make a *? *? pass/sweep on/over/of/through|you approve/merge/reject/sign|push back on|you would flag/object/reject/question|^ look at ~ for way/any/anything/@flaw/@bad|^ tell/show me what/where ~ @bad/@flaw|^ tell me if ~ flows/reads/makes|^ what is @bad with/about",
        ),
        (
            4,
            "anything/something/whatever ~ @bad/@flaw|any @flaw in/with/here|any obvious/potential/glaring/other/security/performance/code/subtle/race *? @flaw|^ @aux there any *? @flaw|any good|bite us/me/you|^ @aux ~ any *? edge/corner case|i not? forgot/missed/overlooked/handled|i have not handled/covered/considered|^ is this/my/it @good|^ read/look ~ my/this ~ tell me if/whether/what|what you think|what you would change/do/improve|could be better/improved/simpler/cleaner|^ am i doing|^ did i ~ right/correctly/properly"
            "|what/where it? is/are/looks @bad|^ @aux my/this/these/the ~ look/seem @good|^ @aux my/this/these ~ @good $"
            "|^ find/list/identify *? *? @flaw|^ take/have a *? look at|^ check/look/see at? my|^ assess/evaluate/judge/rate/grade my/this/the"
            "|what do you think of/about my/this/the|how ~ my/this ~ look|could ~ have broken|you would change/improve"
            "|^ look at ~ i just? wrote/made/added/changed|^ tell/show me where/what/if/whether ~ @bad/@flaw|what would you change/improve/flag|how bad|^ check/examine the/this/our/these/that ~ for",
        ),
        (
            2,
            "my/this/his/her *? *? @work|i just? wrote/rewrote/finished/made/added/changed/refactored/implemented/pushed"
            "|i have just? written/finished/made/added/changed/refactored|before ~ merge/land/ship/push/release/tag"
            "|staged/uncommitted change|pull/merge request|pr/mr NUMBER|last *? commit|^ sweep/scan/comb/examine/go through?",
        ),
    ],
    "plan": [
        (
            7,
            "no idea/clue|not know/understand/tell/see/sure why|not understand/see how that/this/it is/can/could|not sure whether/which/if/how|can not decide|what could/might/would explain/cause|^ find ~ what is doing/causing/making/eating/slowing|something is/keeps *|not figure/work out|not get it|nobody/noone know"
            "|unknown cause/reason|cause is? unknown/unclear|root cause|^ find/figure/work out? why|bottom of"
            "|^ figure/work out how/what/where/which|^ find out what is? causing/happened/going/wrong|^ dig in/into"
            "|^ track/hunt/chase it/this/that? down|nobody ~ why|what gives|good/bad idea $|overkill|thinking about/of *|^ write/draft/need ~ design/architecture doc/document/proposal|^ write/draft a/an rfc/proposal/plan|what is going on|what is/could/might be? causing|any idea/theory/guess|can not reproduce $"
            "|stumped/baffled/mystified/puzzled/torn|^ think through/about|pros and cons|trade off|tradeoff|no apparent/obvious reason"
            "|^ find/identify/isolate the cause/culprit/bottleneck|can not explain|one knows",
        ),
        (
            5,
            "^ how/what/which/where ~ should/ought|^ should we/i/the/our/this/it/they|^ should ~ or|^ how would/might you/we/i"
            "|best/right/sensible/good/cleanest/safest/smartest/sane way to|^ would it be/make better/worth/sense"
            "|^ is it better/worth/wise|would you go/pick/choose/recommend/suggest/do/approach/structure|^ come up with"
            "|^ lay out|^ map out a/an/how|^ do we need|^ help $|^ break ~ down/into ~ phase/step/milestone/task/stage|^ choose/pick between"
            "|^ need/want/i/we/give/write/draft/make/create/put/draw/suggest/recommend ~ a/an *? *? @scheme for/to/on/of"
            "|the/our/my option/tradeoff|what ~ @scheme ~ for/should/would|before ~ any code/coding|no code yet"
            "|^ how do/can/could we/i scale/structure/split/migrate/get/move/avoid/model/organise/organize/approach/make"
            "|^ what would it take|^ give/suggest/list ~ way/option/approach/alternative/idea ~ we/to/for|^ work/figure out a/an/the|we/i could/might ~ or|^ how do/can/could we keep/handle/support/prevent/ensure/deal/stop/reduce/roll/add/design/build/go|^ what are our/my option/choice|^ where should/would|^ talk me through the? option/approach/tradeoff|^ look into why|^ why ~ @symptom/@erratic/only/not/keep/so|^ suggest/recommend a/an/how"
            "|what/which is the? better/best ~ our/us/we",
        ),
        (
            3,
            "@erratic|at random|now and then|once in a while|nothing in the log|no stack trace|no error|out of nowhere"
            "|only on/in ci/prod/production/staging|works locally|^ why is/are/does/do/did/would/has the/this/my/it/our/that|every so often|every now|every few/couple|from time to time|for some user/customer/account/people/reason|for no reason|some of the time|out of order|used to|on my machine|not match/agree/add|since ~ deploy/upgrade/release/yesterday/last",
        ),
        (4, "^ CODE/NAME/monorepo/@thing *? or * ~ for"),
        (
            2,
            "vs|before we commit/start/build/decide|no rewriting/implementation|^ compare/evaluate/consider|not ~ yet $",
        ),
    ],
    "research": [
        (
            7,
            "^ look/dig up|known issue/bug/problem with/in/on|newer/new/later/latest version/release of/out/available|what changed/new in NAME VERSION/NUMBER|NAME ~ style guide|^ look it/that/this up|on/search/browse/check/from the web/internet|web search"
            "|^ search/look/check/find/read/see ~ online|with link/source/citation|source/link/citation please|cite source"
            "|upstream ~ issue/fix/bug/filed/patch|anyone ~ upstream|end of life|eol|still/actively/well maintained"
            "|caniuse/stackoverflow/reddit/hn|stack overflow|hacker news|state of the art|having an outage|status page"
            "|official/vendor/upstream *? *? doc/documentation/guide/site/advisory/guidance|published/known/new/recent/any cve/advisory",
        ),
        (
            4,
            "@fresh *? *? *? @market/news|@market/cost/charge/offer/sell/recommend/say ~ @fresh|these days|this year/week/month"
            "|right now $|at the moment|as of|up to date|NAME *? doc/documentation ~ say/recommend|from/in NAME doc/documentation"
            "|^ has/have/did/is NAME ~ changed/change/shipped/released/announced/deprecated/landed/dropped/added/out/yet/down"
            "|^ find/recommend/any/shortlist ~ @offering/example for/that/which/to/on/of|^ is/are there a/an/any ~ @offering"
            "|^ which/what ~ provider/vendor/company/browser/country|^ who offer/sell/provide|what is new in"
            "|other people/company/team/project|people are using/picking/saying|are people|everybody/everyone moved/use/using"
            "|^ how much do/does/is/would ~ cost/charge|^ when do/does/is/will/did NAME|i heard|best practice|^ compare ~ price/pricing"
            "|^ is ~ taken/available/deprecated/published on/in|on @registry|in/of/for/to NAME VERSION|NAME VERSION/NUMBER ~ out/available/released/supported/add/bring/require|^ look/search/find ~ post/article/paper/talk/writeup/study/thread/discussion about/on|^ does/do NAME *? support/offer/have/allow/provide/charge/require|advisory/cve/cves for/in/against|prior art|out there|on the market|^ latest/news|release note ~ NAME|NAME ~ release note",
        ),
        (
            2,
            "@fresh|pricing/competitor/industry/community/ecosystem/regulatory/news/popular/online/upstream|open source|free plan/tier",
        ),
    ],
    "read": [
        (
            5,
            "^ walk/take me/us through|^ show/tell me where/which/who|^ point me|^ where do/does/is/are/did|^ who call/use/own/import"
            "|a/an *? tour/overview/summary/rundown/gist/recap/walkthrough/digest of|^ summary/overview/gist of|plain english"
            "|^ what *? do/does ~ do/mean/return/contain $|^ how do/does ~ work $|^ catch/fill me up/in|up to speed"
            "|^ find/list/show me? the/all/every/which/where/each ~ @place/place/usage/caller/reference/use"
            "|^ do/does we/our/this already? have/use|^ scan/read ~ and summarise/summarize|^ what changed|^ map out the|^ what happens when/if/after|not follow/understand/get what/how this/the/these|^ how is/are ~ built/stored/computed/calculated/generated/handled/loaded/wired/implemented/used/organised/organized/structured/configured|^ why do/did we|^ what does this/our/CODE ~ say/do|^ what does the @prose/@place say/do|^ what is in",
        ),
        (
            1.5,
            "^ list/grep/count|^ tell/show me|^ find where/all/every/the|^ look/go through|just? curious|want/like/trying to understand/know|^ which of our|^ search the/our @place",
        ),
    ],
    "bulk": [
        (
            6,
            "^ fix/correct ~ @slip|^ run/apply prettier/black/ruff/gofmt/rustfmt/isort/eslint/clang/formatter/cargo/codemod/autopep8"
            "|^ run/apply the formatter/linter/codemod|find/search and replace|^ kebab/snake/camel/title/sentence/lower/upper case"
            "|tab to space|space to tab|^ sort/order/organise/organize ~ import/key/alphabetically/alphabetical/line/entry/file"
            "|^ format ~ code/file/repo/codebase/everything/project/black/prettier/CODE|^ tag/label/bucket/triage/sort/group ~ as/into"
            "|^ strip/remove/trim ~ whitespace|^ remove/delete ~ unused import|mechanical/mechanically|^ bulk/batch/mass *"
            "|^ update/change ~ copyright|line ending|^ fix/clean ~ lint/linter/indentation/formatting|version bump"
            "|^ convert/turn/translate/resize/compress/tag/label/dedupe/deduplicate/normalise/normalize ~ these/those/NUMBER/files"
            "|^ convert the *? *? pages/docs/images/fixtures/csvs/pngs|^ replace/swap QUOTED with/for|^ dedupe/deduplicate the/these/this ~ row/line/entry/list/file|^ tidy/clean up? ~ file/import/list/whitespace $|^ add/insert/put ~ header/attribute/prefix/suffix/annotation/newline/tag/comment/import/extension/decorator/label/hint/semicolon ~ to/on/in @all|^ go through/down ~ these/all/NUMBER/every ~ tag/label/put/mark/classify/sort/rename/convert/categorise/categorize",
        ),
        (
            5.5,
            "misspelt/misspelled/typo|arrow ~ @all|@all ~ should be/become/use|@all ~ need to be/become/change|repo/project/codebase wide|^ CODE ~ in/across/throughout @all|^ * *? to *? * in/across/throughout @all|^ replace CODE with CODE|@all ~ CODE ~ need/should ~ be/become|^ every/each/all *? *? *? should/need/must|arrow ~ $ everywhere|^ everywhere $|^ for each/every *|^ replace/switch/change/convert/swap/remove/strip ~ in/from/of the? *? files|^ generate ~ for each/every/all",
        ),
        (
            2,
            "no logic/behaviour/behavior change|nothing else $|boring/tedious/repetitive/grunt|@all usage/occurrence/instance/reference",
        ),
    ],
    "build": [
        (
            4,
            "^ i/we would? want/need/like/love a/an/some ~ @thing/to/that/for/on/in/which/so/when/CODE|^ need/want a/an/some|^ show/give ~ when/if/on/under/next/while/after/that"
            "|^ give the/each/every/our/users/admins|^ show a/an|^ go with|^ have the/it/each/every * * *|^ check for ~ before|^ do it/that/this/those/these/them/both $|^ do those/these NUMBER/two/three/four|^ get rid|^ get ~ working/passing/building/to",
        ),
        (
            2.5,
            "should/must/needs *|need to|user/customer/client/people ~ want/ask|it would be nice/great/good|^ can the ~ take/have/show/accept"
            "|^ i/we would? want/need/like",
        ),
    ],
}
# Words that lean a question or a bare statement one way. Each adds a point, up to three for a role.
LEANINGS = {
    "verify": (
        "claim/supposedly/confirm/verify/reproduce/repro/criteria/criterion/requirement/ticket/finding/flagged/genuine/legit"
        "/really/actually/truly/genuinely/still/true/finished/done/fixed/met/satisfied/proof/evidence/whether/checklist/alert"
    ),
    "review": (
        "@flaw/@bad/feedback/critique/critical/quality/idiomatic/nitpick/diff/pr/my/opinion/improve/improvement/draft/wrote"
        "/merge/readable/maintainable/honest/harsh/picky/review/reviewer/audit/anything"
    ),
    "plan": (
        "@scheme/@symptom/should/could/might/whether/decide/decision/choose/better/best/worth/downside/upside/cause/why/scale"
        "/rollout/phase/staged/thoughts/idea/ideas/long/future/rethink/hypothesis/theory/since/only/culprit/somewhere"
    ),
    "research": (
        "@registry/deprecated/released/announced/official/vendor/cost/price/pricing/maintained/licence/license/published"
        "/advisory/cve/outage/people/anyone/public/year/yet/recommended/spec/rfc/standard/browser/supported/available/web"
    ),
    "read": "where/defined/mean/understand/explain/describe/summary/flow/called/used/already/exist/default/currently/history",
}
INQUIRY = (
    "^ what/which/where/who/when/how/why/@aux/any/anything/should|^ look/find/check/see/search/compare/tell/examine/analyse"
    "/analyze/assess/evaluate/scan/pull/list|^ give/get/show me|^ i wonder/wondering|^ i am wondering/curious"
)
NO_CHANGES = (
    "no change/edit|not edit/change/fix/touch/modify/run it/anything/them|comment only|read only $|just tell/explain"
)
DONE_CHECK = "@done/criteria/criterion/checklist/acceptance/completion/promised/requires/required/satisfy/meet|sign off"
FINDING = "finding/report/bug/positive/reproduce/repro/flagged/alert"
