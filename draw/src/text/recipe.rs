//! Each recipe's name and pseudocode.

use zooscope_core::{Line, Path, RecipeKind, Style};

use crate::fill;
use crate::text::{Phrase, label};

pub struct CodeLine {
    pub text: String,
    /// A client is on this line while it is at this step.
    pub step: Option<Line>,
}

pub fn title(kind: RecipeKind) -> Phrase {
    match kind {
        RecipeKind::Lock(Style::Sequential) => Phrase::TitleLock,
        RecipeKind::Lock(Style::SameName) => Phrase::TitleSameNameLock,
        RecipeKind::Lock(Style::Naive) => Phrase::TitleNaiveLock,
        RecipeKind::Master(Style::SameName) => Phrase::TitleSameNameElection,
        RecipeKind::Master(_) => Phrase::TitleElection,
        RecipeKind::Producer | RecipeKind::Consumer => Phrase::TitleQueue,
        RecipeKind::IdMaker => Phrase::TitleIds,
        RecipeKind::Registration | RecipeKind::Discovery => Phrase::TitleRegistry,
        RecipeKind::Publisher | RecipeKind::Subscriber => Phrase::TitleConfig,
        RecipeKind::Watcher => Phrase::TitleWatcher,
        RecipeKind::Cache(_) => Phrase::TitleCache,
    }
}

/// Where a recipe has two sides, each has its own pseudocode.
pub fn role(kind: RecipeKind) -> Phrase {
    match kind {
        RecipeKind::Producer => Phrase::RoleProducer,
        RecipeKind::Consumer => Phrase::RoleConsumer,
        RecipeKind::Registration => Phrase::RoleInstance,
        RecipeKind::Discovery => Phrase::RoleCaller,
        RecipeKind::Publisher => Phrase::RolePublisher,
        RecipeKind::Subscriber => Phrase::RoleSubscriber,
        kind => title(kind),
    }
}

pub fn pseudocode(kind: RecipeKind, path: &Path) -> Vec<CodeLine> {
    use Line::{Create, Delete, Hold, List, Read, Wait, Watch, Write};
    use Phrase as P;
    // Each line has its depth, its words and its step.
    const LOOP: (usize, Phrase, Option<Line>) = (0, P::CodeLoop, None);
    const WAIT: (usize, Phrase, Option<Line>) = (1, P::CodeWaitForEvent, Some(Wait));
    const IF_ABSENT: (usize, Phrase, Option<Line>) = (1, P::CodeWatchCreation, Some(Watch));
    let in_sequence = vec![
        (0, P::CodeCreateSequential, Some(Create)),
        LOOP,
        (1, P::CodeListQueue, Some(List)),
        (1, P::CodeIfFirst, None),
        (1, P::CodeWatchAhead, Some(Watch)),
        WAIT,
    ];
    let by_name = vec![
        LOOP,
        (1, P::CodeCreateNode, Some(Create)),
        (1, P::CodeIfCreated, None),
        (1, P::CodeWatchNode, Some(Watch)),
        (1, P::CodeIfMine, None),
        WAIT,
    ];
    let (name, mut lines) = match kind {
        RecipeKind::Lock(Style::Sequential) => ("lock-", in_sequence),
        RecipeKind::Lock(Style::SameName) => ("lock", by_name),
        RecipeKind::Lock(Style::Naive) => {
            let once = in_sequence
                .into_iter()
                .filter(|&line| line != LOOP)
                .map(|(_, words, step)| (0, if words == P::CodeIfFirst { P::CodeHoldIfFirst } else { words }, step));
            ("lock-", once.chain([(0, P::CodePresume, None)]).collect())
        }
        RecipeKind::Master(Style::SameName) => ("master", by_name),
        RecipeKind::Master(_) => ("latch-", in_sequence),
        RecipeKind::Registration => ("address", by_name),
        RecipeKind::Producer => (
            "",
            vec![
                (0, P::CodeAddItem, Some(Write)),
                (0, P::CodeCreateQueue, Some(Create)),
                (0, P::CodeDeleteReceipt, Some(Delete)),
            ],
        ),
        RecipeKind::Consumer => (
            "",
            vec![
                LOOP,
                (1, P::CodeListItems, Some(List)),
                IF_ABSENT,
                (1, P::CodeWaitIfEmpty, Some(Wait)),
                (1, P::CodeReadOldest, Some(Read)),
                (1, P::CodeClaim, Some(Write)),
                (1, P::CodeIfCreated, None),
                (0, P::CodeDeleteReceipt, Some(Delete)),
            ],
        ),
        RecipeKind::IdMaker => {
            ("id-", vec![(0, P::CodeCreateSequential, Some(Create)), (0, P::CodeDeleteId, Some(Delete))])
        }
        RecipeKind::Discovery => {
            ("", vec![LOOP, (1, P::CodeListInstances, Some(List)), IF_ABSENT, WAIT, (0, P::CodePick, None)])
        }
        RecipeKind::Publisher => ("", vec![(0, P::CodeSet, Some(Write)), (0, P::CodeCreateIfMissing, Some(Create))]),
        RecipeKind::Subscriber => ("", vec![LOOP, (1, P::CodeReadValue, Some(Read)), IF_ABSENT, WAIT]),
        RecipeKind::Watcher => ("", vec![LOOP, (1, P::CodeWatchBoth, Some(Watch)), WAIT]),
        RecipeKind::Cache(_) => {
            ("", vec![LOOP, (1, P::CodeReadAll, Some(Read)), (1, P::CodeReportChanges, None), WAIT])
        }
    };
    let delete = (0, P::CodeDeleteOwn, Some(Delete));
    match kind {
        RecipeKind::Lock(_) => lines.extend([(0, P::CodeHold, Some(Hold)), delete]),
        RecipeKind::Master(_) => {
            lines.extend([(0, P::CodeBeMaster, Some(Hold)), (1, P::CodeStandDown, Some(Read)), delete])
        }
        RecipeKind::Registration => lines.extend([(0, P::CodeStayRegistered, Some(Hold)), delete]),
        _ => {}
    }
    let path = label::shorten(path.as_str(), 12);
    let line = |(depth, words, step): (usize, Phrase, _)| CodeLine {
        text: format!("{}{}", "  ".repeat(depth), fill!(words, name = name, path = path)),
        step,
    };
    lines.into_iter().map(line).collect()
}
