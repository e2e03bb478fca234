//! A cell of the table of logs.

use yew::prelude::*;
use zooscope_core::view::{Column, Held, Names};
use zooscope_core::{ServerId, TxnBody};

use crate::text::{Phrase, label};

/// How this server has the column's transaction, if it has it, and what that is.
pub fn entry(column: &Column, server: ServerId, names: &Names) -> Option<(Classes, String)> {
    let txn = &column.txn;
    let (class, words) = match column.held[server.index()]? {
        Held::InSnapshot => ("snapshot", Phrase::InSnapshot.to_string()),
        Held::Unflushed => ("unflushed", label::txn_brief(txn, names)),
        Held::Logged => ("logged", label::txn_brief(txn, names)),
        Held::AppliedUnflushed => ("applied unflushed", label::txn_brief(txn, names)),
        Held::Applied => ("applied", label::txn_brief(txn, names)),
    };
    let refused = matches!(txn.body, TxnBody::Error(_) | TxnBody::MultiError { .. }).then_some("refused");
    Some((classes!(class, refused, format!("epoch{}", txn.zxid.epoch % 4)), words))
}
