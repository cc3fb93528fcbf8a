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
        """rename reformat alphabetise alphabetize classify categorise categorize lowercase uppercase rewrap reflow
        renumber reindent bump lint relabel retag standardise standardize transliterate minify gofmt rustfmt
        prettify unescape bucket transcode capitalise capitalize unindent spellcheck"""
    ),
    "build": word_set(
        """add implement create write build make fix patch change update set put support enable disable allow let
        handle cache debounce throttle refactor extract split move migrate port wire hook expose introduce remove
        delete drop swap switch use store send display hide render retry log emit return raise throw parse serve
        load lazy integrate install configure setup scaffold generate draft rewrite document extend improve
        optimise optimize speed reduce increase prevent stop block restrict require enforce encrypt hash mask
        redact rotate revoke grant purge wipe truncate backfill deploy upgrade downgrade pin tidy clean simplify
        merge inline wrap replace convert turn sort format validate sanitise sanitize escape paginate center centre
        align style animate persist sync schedule finish code develop expire archive notify record attach preload
        prefetch memoize memoise batch stream decouple containerize dockerize offer pass flip cut trim shorten
        expand reword rephrase polish tweak adjust edit modify correct repair resolve revert restore limit cap
        bundle publish mock stub cover instrument translate strip tag label normalise normalize dedupe deduplicate
        resize compress prefix mark redirect accept reject skip include apply harden lock"""
    ),
}
# Verbs that say nothing by themselves: the patterns decide.
NEUTRAL = word_set(
    """tell show give get find look check see go take walk talk run try test list search scan sweep point pull have
    be do is are was were does did has can could will would should am what which who where when why how not no
    thanks thank love like if as for in on at of to with from by about after before since because while that this
    it i we you they there here compare evaluate assess analyse analyze examine consider figure work dig leave keep
    mind forget ignore hold hang all both half such quite only even maybe without under over into across throughout
    than given per does count help say catch fill rate poke draw fetch approve dig track chase call often ever
    still way twice once what guess bet hope wish miss enjoy flag got nice good great suggest recommend choose pick
    lay map come"""
)
# Orders that are mechanical when they are about many things.
EDITS = (
    "replace/convert/change/update/swap/switch/turn/put/move/remove/delete/strip/fix/correct/set/make/sort/format/tag"
    "/label/mark/normalise/normalize/dedupe/deduplicate/prefix/resize/compress/translate/trim/wrap/append/prepend"
    "/standardise/standardize/regenerate/reorder/pin/insert/stamp/rewrite/extract/group/apply/upgrade/migrate"
)

# Each line counts once, however many of its patterns match.
CUES: dict[str, list[tuple[float, str]]] = {
    "verify": [
        (
            6,
            "definition of done"
            " | acceptance/exit/success/completion criteria/criterion/check/condition ~ met/meet/pass"
            " | meet/met/satisfy/pass/against/through/fulfil/fulfill ~ criteria/criterion/checklist/acceptance"
            " | marked/declared/claimed/called as? @done | true/false positive | false alarm | pass or fail"
            " | sign off on | ^ is it true/correct/right that | ^ make sure $"
            " | ^ see/check/tell/find ~ if/whether ~ is/are @real/@done $ | ^ agree $"
            " | hold ~ to the spec/ticket/brief"
            " | ^ did/have we/i/they ~ hit/meet/met/deliver/cover/complete/finish/achieve"
            " | ^ does/did the/my/this fix/patch hold/work/cover | ^ is that/this so/accurate"
            " | if/whether that is so/true/right/real | ^ check it/that/this out | can ~ confirm"
            " | ^ is/was ~ claim ~ @real | true or false"
            " | ^ which of? those/these/them/ones/findings/comments? are/is @real"
            " | ^ make sure ~ not/no ~ more/longer/again"
            " | ^ @aux ~ @truly @done/work/fix/close/stop/happen/exist/hold/pass/meet/solve"
            " | @aux it/that/this/they/he/she/those/these @truly/still? @real $"
            " | still true/valid/reproduce/reproducible | @truly the case | hold/stand up $"
            " | if/whether that/it/this/they/claim hold/stand | hold water | @real or not/false/noise/a/just"
            " | ^ true/right/correct/legit/real/accurate $ | is that/this/it a/an real/genuine/actual/true"
            " | ^ can we call/close/mark/consider ~ @done | ^ @aux ~ finding/claim/report/alert/warning ~ @real"
            " | really there | ^ @aux ~ still happen/occur/reproduce/there/present/exist/broken/crash/fail/an"
            " | ^ check/validate/test/triage ~ finding/claim/completion/acceptance"
            " | ^ check/validate the/this/that/these bug? report",
        ),
        (
            4,
            "^ check/test/validate/determine that/whether/if | ^ see if/whether ~ it/that/this/you/bug/fix/claim"
            " | ^ fact check | ^ double check that/whether/if/it/this | ^ double check ~ @done/claim"
            " | ^ find out whether/if | ^ make sure | ^ ensure that? ~ @truly/@done"
            " | ^ validate/check the/this/that/my *? fix | ^ validate/check ~ against | ^ @aux ~ @done yet? $"
            " | ^ @aux ~ meet/satisfy/fulfil/fulfill"
            " | ^ @aux ~ match/deliver/cover/do ~ spec/ticket/requirement/story/brief/issue | ^ check ~ is/are @done"
            " | ^ did ~ fix/solve/close/work/resolve/finish | ^ are we there/done | yes or no | ^ try it"
            " | ^ try to/and reproduce/repro/trigger | you can reproduce/repro/trigger | ^ @aux it/they/we/he/she $"
            " | ^ check each/every/all ~ requirement/criterion/criteria/item/point/claim"
            " | ^ @aux ~ @done as/per/according | ^ is ~ still a/an/broken/failing | ^ @aux that/this been @done"
            " | ^ check/validate ~ @done/works",
        ),
        (
            3,
            "says/claims/claimed/insists/swears/reckons/flagged/alleges/alleged | @claimer ~ said/thinks/believes"
            " | @claimer reports/reported/commented/complains/warns/told/found/filed/flags/raised | i was/am told"
            " | according to @claimer | supposedly/allegedly/reportedly/apparently/supposed/promised | i doubt"
            " | finding/findings from/in | ticket/spec/issue/story/task required/requires/asked/asks/promises",
        ),
        (
            2,
            "^ check/see/test/tell/find/run/@aux ~ @truly | no longer | if/whether the bug/problem/issue"
            " | which ~ @real/hold",
        ),
    ],
    "review": [
        (
            6,
            "^ look/go/read over | ^ give/have ~ a *? read/look/skim/scan/pass"
            " | critical/careful/close/hard/fresh look/eye/read | ^ leave/give me? note/comment/feedback"
            " | ^ look/go/read/scan ~ for anything/everything/places/things | ^ code/security/peer review"
            " | ^ sanity check | once over | pair/set of eyes | second opinion/look | ^ tear/pick/rip ~ apart"
            " | ^ poke hole/at/around | ^ rate/grade/judge/score my/this/these | what could/might/can go wrong"
            " | cleaner/neater/simpler/nicer way to write/do this/it | just/only opinion/note/feedback/comment $"
            " | note/comment/feedback only | ^ could/can an/a attacker/user/someone/anyone abuse/exploit/break/bypass"
            " | ^ look/check/scan for dead/unused/duplicated/duplicate/missing/unhandled | read/flow well"
            " | ^ check the naming/structure/style/logic/quality/wording/grammar | ^ stress test my/this | ^ red team"
            " | ^ check over | line by line | ^ double check my | simpler/cleaner/better/neater way $"
            " | anything i should/need/could | ^ go/look/read through/at/over the/my/this *? @work"
            " | ^ check/look/read ~ i added/wrote/made/changed/pushed | not trust this/the"
            " | ^ how is the/my quality/style | ^ pick ~ holes | ^ critique/criticism"
            " | what ~ would ~ object/complain/frown | ^ be my reviewer | ^ is/are my/these *? *? any good/too"
            " | ^ mark up | red flag | weak spot/point/link | lurking"
            " | ^ read/check/look ~ for @slip/tone/clarity/style/correctness/readability | ^ is/are there ~ @flaw"
            " | ^ @aux this/my ~ introduce/break | hard to follow/read/maintain"
            " | ^ be harsh/brutal/picky/ruthless/critical/honest | ^ cast/run an/your eye"
            " | ^ do/give/run/need/want/perform/conduct/i ~ a/an *? *? review/audit/critique $"
            " | ^ do/give/run/need/want/perform/conduct/i ~ a/an *? *? review/audit/critique of/on | ^ eyeball"
            " | any/your/some/give/want/like *? feedback/thoughts/critique/criticism on/about | ^ feedback/thoughts on"
            " | ready/safe/good/ok/okay/fine to merge/ship/land | would ~ reviewer/senior/maintainer | critically"
            " | ^ look/check/scan/sweep/comb/hunt/search/go/examine/read/analyse/analyze ~ for *? *? @flaw/@bad"
            " | ^ go/look/comb/read ~ looking/checking/hunting for | ^ point/call out | ^ flag/spot/shout/yell"
            " | you see/spot/notice/find any/a/an/anything *? @flaw/@bad"
            " | did/have/am i miss/missed/overlook/forget/forgot/break"
            " | ^ security/accessibility/performance/full audit/pass"
            " | ^ do/run/make a *? *? pass/sweep on/over/of/through | you approve/merge/reject/sign | push back on"
            " | you would flag/object/reject/question | ^ look at ~ for way/any/anything/@flaw/@bad"
            " | ^ tell/show me what/where ~ @bad/@flaw/bad | ^ tell me if ~ flows/reads/makes"
            " | ^ what is @bad with/about",
        ),
        (
            4,
            "anything/something/whatever ~ @bad/@flaw | any @flaw in/with/here"
            " | any obvious/potential/glaring/other/security/performance/code/subtle/race *? @flaw"
            " | ^ @aux there any *? @flaw | any good | bite us/me/you | ^ @aux ~ any *? edge/corner case"
            " | i not? forgot/missed/overlooked/handled | i have not handled/covered/considered"
            " | ^ is this/my/it @good | ^ read/look ~ my/this ~ tell me if/whether/what | what you think"
            " | what you would change/do/improve | could be better/improved/simpler/cleaner | ^ am i doing"
            " | ^ did i ~ right/correctly/properly | what/where it? is/are/looks @bad"
            " | ^ @aux my/this/these/the ~ look/seem @good | ^ @aux my/this/these ~ @good $"
            " | ^ find/list/identify *? *? @flaw | ^ take/have a *? look at my/this/these"
            " | ^ take/have a *? look at ~ @work | anything * in here/this/there/my | ^ check/look/see at? my"
            " | ^ assess/evaluate/judge/rate/grade my/this/the | what do you think of/about my/this/the"
            " | how ~ my/this ~ look | could ~ have broken | you would change/improve"
            " | ^ look at ~ i just? wrote/made/added/changed | ^ tell/show me where/what/if/whether ~ @bad/@flaw"
            " | what would you change/improve/flag | how bad | ^ check/examine the/this/our/these/that ~ for",
        ),
        (
            2,
            "my/this/his/her *? *? @work"
            " | i just? wrote/rewrote/finished/made/added/changed/refactored/implemented/pushed"
            " | i have just? written/finished/made/added/changed/refactored"
            " | before ~ merge/land/ship/push/release/tag | staged/uncommitted change | pull/merge request"
            " | pr/mr NUMBER | ^ take/have a *? look | ^ sweep/scan/comb/examine",
        ),
    ],
    "plan": [
        (
            7,
            "no idea/clue | not know/understand/tell/see/sure why | not understand/see how that/this/it is/can/could"
            " | not sure whether/which/if/how | can not decide | what could/might/would explain/cause"
            " | ^ find ~ what is doing/causing/making/eating/slowing"
            " | something is/keeps making/causing/eating/slowing/holding/deleting/killing/breaking"
            " | what could/might be behind/wrong/going/happening | ^ look into it/this/that | what it would take"
            " | ^ what next/now $"
            " | ^ need/want/i/we ~ a/an *? plan/strategy/approach/roadmap/proposal/architecture for/to"
            " | i am stuck/lost | find the cause | not figure/work out | not get it | nobody/noone know"
            " | unknown cause/reason | cause is? unknown/unclear | root cause | ^ find/figure/work out? why"
            " | bottom of | ^ figure/work out how/what/where/which | ^ find out what is? causing/happened/going/wrong"
            " | ^ lay out | ^ dig in/into | ^ track/hunt/chase it/this/that? down | nobody ~ why | what gives"
            " | good/bad idea $ | overkill | thinking about/of *"
            " | ^ write/draft/need ~ design/architecture doc/document/proposal | ^ write/draft a/an rfc/proposal/plan"
            " | what is going on | what is/could/might be? causing | any idea/theory/guess | can not reproduce $"
            " | stumped/baffled/mystified/puzzled/torn | ^ think through/about | pros and cons | trade off | tradeoff"
            " | no apparent/obvious reason | ^ find/identify/isolate the cause/culprit/bottleneck"
            " | can not explain/account/pin/tell | not see/know/understand what is/keeps"
            " | where do/should i/we even? start/begin | not found/find/see a/the/any pattern/cause/reason | ^ why $"
            " | no pattern | ^ what am i missing | at a loss | driving me | scratching my | beats me"
            " | no obvious/apparent/clear cause/pattern | help me pick/choose/decide | ^ pick/choose $"
            " | we should talk/discuss/think/brainstorm | ^ discuss"
            " | i am weighing/debating/considering/deciding/wondering ~ against/or/whether/between"
            " | where is/are it/that/this/they coming from | how did/could/can that/this happen | what is behind"
            " | ^ what happened $"
            " | safest/best/right/smartest order/approach/strategy/architecture/structure/design/path/option for/to"
            " | ^ explain why ~ @symptom | ^ get to the | can not find/see/spot/reproduce ~ cause/reason/why/locally"
            " | ^ narrow ~ down | ^ bisect | ^ profile ~ find/why/where | no one can | where ~ time go/goes"
            " | one knows",
        ),
        (
            5,
            "^ how/what/which/where ~ should/ought | ^ should we/i/the/our/this/it/they | ^ should ~ or"
            " | ^ how would/might you/we/i | best/right/sensible/good/cleanest/safest/smartest/sane way to"
            " | ^ would it be/make better/worth/sense | ^ is it better/worth/wise"
            " | would you go/pick/choose/recommend/suggest/do/approach/structure | ^ come up with | ^ draw up"
            " | good/right/bad fit/choice/call for | ^ what do we need to | ^ how can/could we/i"
            " | ^ how ~ should/ought | ^ how do we let/allow/give/make/store/ship/offer | ^ when should"
            " | ^ does it make sense | ^ would ~ be a? good/better/worth/overkill/enough | ^ is ~ worth"
            " | ^ what are the risk/downside/implication | way forward | ^ how to *"
            " | rollout/migration/upgrade plan/path/strategy | ^ estimate how | game plan | ^ map out a/an/how"
            " | ^ do we need | ^ help $ | ^ break/split/slice ~ down/into ~ phase/step/milestone/task/stage"
            " | ^ choose/pick between"
            " | ^ need/want/i/we/give/write/draft/make/create/put/draw/suggest/recommend ~ a/an *? *? @scheme for/to"
            "/on/of | the/our/my option/tradeoff | what ~ @scheme ~ for/should/would | before ~ any code/coding"
            " | no code yet"
            " | ^ how do/can/could we/i scale/structure/split/migrate/get/move/avoid/model/organise/organize/approach"
            "/make | ^ what would it take | ^ give/suggest/list ~ way/option/approach/alternative/idea ~ we/to/for"
            " | ^ work/figure out a/an/the | we/i could/might ~ or"
            " | ^ how do/can/could we keep/handle/support/prevent/ensure/deal/stop/reduce/roll/add/design/build/go"
            " | ^ what are our/my option/choice | ^ where should/would"
            " | ^ talk me through the? option/approach/tradeoff | ^ look into why"
            " | ^ why ~ @symptom/@erratic/only/not/keep/so | ^ suggest/recommend a/an/how"
            " | what/which is the? better/best ~ our/us/we",
        ),
        (
            3,
            "@erratic ~ @symptom/not/no/get/return/go/show/fire/arrive/come | @symptom ~ @erratic"
            " | intermittent/intermittently/sporadic/sporadically/randomly/sometimes/occasionally/suddenly | at random"
            " | now and then | once in a while | nothing in the log | no stack trace | no error | out of nowhere"
            " | only on/in ci/prod/production/staging | works locally"
            " | ^ why is/are/does/do/did/would/has the/this/my/it/our/that | every so often | every now"
            " | every few/couple | from time to time | for some user/customer/account/people/reason | for no reason"
            " | some of the time | out of order | used to | on my machine | some night/day/morning/run/time"
            " | a handful of | only on/for/in/when ~ older/some/certain/one"
            " | after exactly/about/around/roughly NUMBER/a/an | than last/before/usual"
            " | started ~ after/last/yesterday/today/since | nothing ~ changed | not match/agree/add"
            " | since ~ deploy/upgrade/release/yesterday/last",
        ),
        (5, "^ * or * *? for/in/as/here"),
        (
            2,
            "vs | before we commit/start/build/decide | no rewriting/implementation | ^ compare/evaluate/consider"
            " | not ~ yet $",
        ),
    ],
    "research": [
        (
            7,
            "^ look/dig up | known issue/bug/problem with/in/on"
            " | newer/new/later/latest version/release of/out/available | what changed/new in NAME VERSION/NUMBER"
            " | NAME ~ style guide | ^ look it/that/this up | search/browse/check/scour the web/internet"
            " | ^ find/look/see/check/what ~ on the web/internet | ^ look around"
            " | ^ check/search/browse @registry/NAME for"
            " | ^ look/search for a/an/some *? *? @offering/fork/replacement | NAME/CODE free/paid/pro plan/tier"
            " | free plan/tier ~ allow/include/limit | limit/quota/price/pricing on/for/of the? NAME"
            " | new *? rule/regulation/law/guideline ~ require/say/mean"
            " | ^ pull up the *? *? *? *? docs/documentation/guide/spec | papers/links/sources welcome | ^ read up on"
            " | how popular | cheapest | ^ look into ~ @fresh | a year ago | self hosted ~ alternative"
            " | alternative to NAME | ^ what is the status/state of | ^ shop around | going rate | web search"
            " | ^ search/look/check/find/read/see ~ online | with link/source/citation | source/link/citation please"
            " | cite source | upstream ~ issue/fix/bug/filed/patch | anyone ~ upstream | end of life | eol"
            " | still/actively/well maintained | caniuse/stackoverflow/reddit/hn | stack overflow | hacker news"
            " | state of the art | having an outage | status page"
            " | official/vendor/upstream *? *? doc/documentation/guide/site/advisory/guidance"
            " | published/known/new/recent/any cve/advisory",
        ),
        (
            4,
            "@fresh *? *? *? @market/news | @market/cost/charge/offer/sell/recommend/say ~ @fresh | these days"
            " | this year/week/month | right now $ | at the moment | as of | up to date"
            " | NAME *? doc/documentation ~ say/recommend | from/in NAME doc/documentation"
            " | ^ has/have/did/is NAME ~ changed/change/shipped/released/announced/deprecated/landed/dropped/added/out"
            "/yet/down | ^ find/recommend/any/shortlist ~ @offering/example for/that/which/to/on/of"
            " | ^ is/are there a/an/any ~ @offering | ^ which/what ~ provider/vendor/company/browser/country"
            " | ^ who offer/sell/provide | what is new in | other company/team/project ~ do/use/handle/solve"
            " | ^ how do other | blogged | maintainer ~ plan/say/said/intend | the *? spec/standard/rfc say"
            " | changelog/docs/documentation/notes for/of NAME | ^ any conference/course/book/talk/paper"
            " | ^ find a/an/some/me ~ tutorial/guide/course/article/paper/example on/about/of/for"
            " | ^ what do/does NAME ~ recommend/charge/offer/cost"
            " | ^ fetch/download/pull ~ docs/documentation/changelog/notes | ^ which/what NAME version"
            " | ^ is NAME ~ stable/dead/deprecated/free/down/out/supported | people are using/picking/saying"
            " | are people | everybody/everyone moved/use/using | ^ how much do/does/is/would ~ cost/charge"
            " | ^ when do/does/is/will/did NAME | i heard | best practice | ^ compare ~ price/pricing"
            " | ^ is ~ taken/available/deprecated/published on/in | on @registry | in/of/for/to NAME VERSION"
            " | NAME VERSION/NUMBER ~ out/available/released/supported/add/bring/require"
            " | ^ look/search/find ~ post/article/paper/talk/writeup/study/thread/discussion about/on"
            " | ^ does/do NAME *? support/offer/have/allow/provide/charge/require | advisory/cve/cves for/in/against"
            " | prior art | out there | ^ latest/news | release note ~ NAME | NAME ~ release note",
        ),
        (
            2,
            "latest/newest/recent/recently/nowadays/today/upcoming/lately"
            " | pricing/competitor/industry/community/ecosystem/regulatory/news/popular/online/upstream | open source"
            " | free plan/tier",
        ),
    ],
    "read": [
        (
            4,
            "^ walk/take me/us through | ^ show/tell me where/which/who | ^ point me | ^ where do/does/is/are/did"
            " | ^ who call/use/own/import | a/an *? tour/overview/summary/rundown/gist/recap/walkthrough/digest of"
            " | ^ summary/overview/gist of | plain english | ^ what *? do/does ~ do/mean/return/contain $"
            " | ^ how do/does ~ work $ | ^ catch/fill me up/in | up to speed"
            " | ^ find/list/show me? the/all/every/which/where/each ~ @place/place/usage/caller/reference/use"
            " | ^ do/does we/our/this already? have/use | ^ scan/read ~ and summarise/summarize | ^ what changed"
            " | ^ map out the | ^ scan the/these/this @place/notes/document $"
            " | an/a *? explanation/description/breakdown/map/inventory of"
            " | give me the highlights/gist/basics/lowdown/short/main/key"
            " | ^ work/figure out what this/that/the/CODE ~ do/mean/expand/return | ^ break down what/how/this/the"
            " | ^ tell me how/about | ^ tell me what the/this/our/CODE | ^ what did the/this ~ change/do"
            " | ^ what is this/that/the/CODE *? for $ | ^ what happens when/if/after"
            " | not follow/understand/get what/how this/the/these"
            " | ^ how is/are ~ built/stored/computed/calculated/generated/handled/loaded/wired/implemented/used"
            "/organised/organized/structured/configured | ^ why do/did we | ^ what does this/our/CODE ~ say/do"
            " | ^ what does the @prose/@place say/do | ^ what is in",
        ),
        (
            1.5,
            "^ list/grep/count | ^ tell/show me | ^ find where/all/every/the | ^ look/go through | curious"
            " | want/like/trying to understand/know | ^ which of our | ^ search the/our @place",
        ),
    ],
    "bulk": [
        (
            6,
            "^ fix/correct ~ @slip"
            " | ^ run/apply prettier/black/ruff/gofmt/rustfmt/isort/eslint/clang/formatter/cargo/codemod/autopep8"
            " | ^ run/apply the formatter/linter/codemod $ | ^ run/apply the formatter/linter/codemod on/over/across"
            " | find/search and replace | ^ kebab/snake/camel/title/sentence/lower/upper case | tab to space"
            " | space to tab | ^ sort/order/organise/organize ~ import/key/alphabetically/alphabetical/line/entry/file"
            " | ^ format ~ code/file/repo/codebase/everything/project/black/prettier/CODE"
            " | ^ tag/label/bucket/triage/sort/group ~ as/into | ^ strip/remove/trim ~ whitespace"
            " | ^ remove/delete ~ unused import | mechanical/mechanically | ^ bulk/batch/mass *"
            " | ^ update/change ~ copyright | line ending | ^ fix/clean ~ lint/linter/indentation/formatting"
            " | version bump"
            " | ^ convert/turn/translate/resize/compress/tag/label/dedupe/deduplicate/normalise/normalize"
            "/group ~ these/those/files"
            " | ^ * the/these/those/all/our? NUMBER *? *? files/rows/lines/entries/records/images/items"
            " | ^ convert the *? *? pages/docs/images/fixtures/csvs/pngs | ^ replace/swap QUOTED with/for"
            " | ^ dedupe/deduplicate the/these/this ~ row/line/entry/list/file"
            " | ^ tidy/clean up? ~ file/import/list/whitespace $"
            " | ^ add/insert/put ~ header/attribute/prefix/suffix/annotation/newline/tag/comment/import/extension"
            "/decorator/label/hint/semicolon ~ to/on/in @all | each/all of these/those/the NUMBER"
            " | ^ in/for/across/on every/each/all * *? change/replace/rename/update/swap/add/remove/set"
            " | ^ give every/each/all ~ suffix/prefix/extension/header/id/name"
            " | ^ drop/put/add ~ prefix/suffix/stop/period/comma/slash/semicolon/newline ~ @all | ^ spell check"
            " | ^ replace * with * $ | ^ tag/label/sort the/these/those * $"
            " | ^ re encode/indent/wrap/number/tag/label/order/sort/export"
            " | ^ assign/give/add ~ label/tag/category to each/every/all"
            " | ^ remove/delete/strip the? unused/double/duplicate/trailing/extra/blank/empty variable/import/space"
            "/line/semicolon/comma/whitespace/newline | ^ tag/label/mark/put/sort each/them/these ~ as/into/by/with"
            " | ^ add/put/insert CODE/QUOTED ~ @all | ^ split ~ file per"
            " | ^ go through/down/over ~ these/all/NUMBER/every ~ tag/label/put/mark/classify/sort/rename/convert"
            "/categorise/categorize",
        ),
        (
            5.5,
            "misspelt/misspelled/typo | arrow ~ @all | @all ~ should be/become/use | @all ~ need to be/become/change"
            " | repo/project/codebase wide | ^ CODE ~ in/across/throughout @all"
            " | ^ * *? to *? * in/across/throughout @all | ^ replace CODE with CODE"
            " | @all ~ need/should to? be/become CODE/renamed/changed/replaced/updated/converted"
            " | ^ * to * across/throughout/everywhere | ^ every/each/all *? *? *? should/need/must"
            " | arrow ~ $ everywhere | ^ everywhere $ | ^ for each/every *"
            " | ^ replace/switch/change/convert/swap/remove/strip ~ in/from/of the? *? files"
            " | ^ generate ~ for each/every/all",
        ),
        (
            2,
            "no logic/behaviour/behavior change | nothing else $ | boring/tedious/repetitive/grunt"
            " | @all usage/occurrence/instance/reference",
        ),
    ],
    "build": [
        (
            7,
            (
                "^ confirm/ask/warn/prompt before"
                " | ^ read/list/summarise/summarize/compare/find/check/search ~ instead"
                " | ^ have the/it/each/every *? *? print/show/return/send/log/emit/write/use"
            ),
        ),
        (
            4,
            "^ i/we would? want/need/like/love a/an/some ~ to/that/for/on/in/which/so/when/CODE"
            " | ^ i/we would? want/need/like/love a/an/some *? *? @thing | ^ need/want a/an/some"
            " | ^ show/give ~ when/if/on/under/next/while/after/that | ^ give the/each/every/our/users/admins"
            " | ^ show a/an | ^ go with"
            " | ^ could/can the *? *? skip/print/show/accept/take/support/remember/ignore/return/warn/retry/log ~ when"
            "/if/instead/too/also | ^ knock/whip/spin/rig/throw/hack/cook up/together | love/like it if"
            " | ^ check/verify/validate ~ on incoming/every/each/submit/save/startup"
            " | ^ do not show/let/allow/send/render/display/retry/load/cache/log/crash/call/include"
            " | ^ never show/let/allow/send/log/store/cache/retry | ^ *? fix $ | ^ any chance of a/an | ^ fall back"
            " | ^ how about a/an | ^ what about adding | would be nice/great/good/handy/useful/lovely/cool"
            " | ^ keep the/it ~ when/after/between/while | ^ try a/an/using"
            " | ^ run ~ in/as/on a/an *? *? hook/job/step/thread/worker/schedule | new feature | feature request"
            " | ^ list/show ~ first $ | in the ui | ^ take ~ out/off $ | ^ have the/it/each/every * * *"
            " | ^ check for ~ before | ^ do it/that/this/those/these/them/both $"
            " | ^ do those/these NUMBER/two/three/four | ^ get rid | ^ get ~ working/passing/building/to",
        ),
        (
            2.5,
            "should/must/ought/needs * | user/customer/client/people ~ want/ask | it would be nice/great/good"
            " | ^ can the ~ take/have/show/accept | ^ i/we would? want/need/like",
        ),
    ],
}
# Words that lean a question or a bare statement one way. Each adds a point, up to three for a role.
HINTS = {
    "verify": (
        "claim/supposedly/confirm/verify/reproduce/repro/criteria/criterion/requirement/ticket/finding/flagged/genuine"
        "/legit/really/actually/truly/genuinely/still/true/finished/done/fixed/met/satisfied/proof/evidence/whether"
        "/checklist/alert"
    ),
    "review": (
        "@flaw/@bad/feedback/critique/critical/quality/idiomatic/nitpick/diff/pr/my/opinion/improve/improvement/draft"
        "/wrote/merge/readable/maintainable/honest/harsh/picky/review/reviewer/audit/anything"
    ),
    "plan": (
        "@scheme/@symptom/could/might/whether/decide/decision/choose/better/best/worth/downside/upside/cause/why/scale"
        "/rollout/phase/staged/thoughts/idea/ideas/long/future/rethink/hypothesis/theory/since/only/culprit/somewhere"
    ),
    "research": (
        "@registry/deprecated/released/announced/official/vendor/cost/price/pricing/maintained/licence/license"
        "/published/advisory/cve/outage/people/anyone/public/year/yet/recommended/spec/rfc/standard/browser/supported"
        "/available/web"
    ),
    """read""": (
        "where/defined/mean/understand/explain/describe/summary/flow/called/used/already/exist/default/currently"
        "/history"
    ),
}
INQUIRY = (
    "^ what/which/where/who/when/how/why/@aux/any/anything/should"
    " | ^ look/find/check/see/search/compare/tell/examine/analyse/analyze/assess/evaluate/scan/pull/list"
    " | ^ give/get/show me | ^ i wonder/wondering | ^ i am wondering/curious"
)
# A verb of another role that, in these words, orders something else.
NOT_BUILDING = "^ validate that/whether | ^ make sure $ | ^ make sure ~ did/@truly/@done/bug/fix/longer"
WRITES_AN_EXPLANATION = (
    "^ explain/describe ~ in a comment/docstring"
    " | ^ explain/describe the/how/why/each ~ in the? readme/docs/manual/wiki/PAGE $"
)
FEATURE_NAME = (
    "^ plan/debug/review/audit/design/research/read/verify/confirm/survey/browse/scope button/tab/overlay/panel"
    "/selector/picker/widget/card/dialog/modal/screen/page/form/badge/banner/menu/mode/trail/log"
)
SMALL_TALK = (
    "your/yourself/lunch/dinner/coffee/tea/weekend/holiday/vacation/joke/cat/dog/weather/tired/bored/hungry/birthday"
    "/thanks/thank/cheers/morning/bye/goodnight/raining/dentist/pizza/sandwich/sleep/football/movie/oops/lol/haha"
    " | are/do/did/were you"
)
FAULTS = "bug/flaw/smell/weakness/vulnerability/mistake/pitfall/antipattern/risk/risky/dangerous/unsafe"
NO_CHANGES = (
    "no change/edit | not edit/change/fix/touch/modify/run it/anything/them | comment only | read only $"
    " | just tell/explain"
)
DONE_CHECK = (
    "@done/criteria/criterion/checklist/acceptance/completion/promised/requires/required/satisfy/meet | sign off"
)
FINDING = "finding/report/bug/positive/reproduce/repro/flagged/alert"
