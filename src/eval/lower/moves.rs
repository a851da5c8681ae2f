//! Finds the arguments whose last use is a call, because its results overwrite them.

use crate::eval::tree::{Expr, ExprKind, Head, Move, Subscript, Target};

/// Marks the moves in `targets = value`. `source` is the text that the spans refer to.
pub fn mark(targets: &[&Target], value: &mut Expr, source: &str) {
    let (receiver, arguments) = match &mut value.kind {
        ExprKind::Apply(_, call) => (None, &mut call.1),
        ExprKind::Chain(chain) => match (&chain.head, chain.subscripts.last_mut()) {
            (Head::Name(slot, _), Some(Subscript::Paren(arguments))) => (Some(*slot), arguments),
            _ => return,
        },
        _ => return,
    };
    let mut moves = Vec::new();
    for target in targets {
        let mut exprs = arguments.exprs.iter();
        if target.subscripts.is_empty() {
            let is_target =
                |expr: &Expr| matches!(expr.kind, ExprKind::Name(slot, _) if slot == target.slot);
            if receiver == Some(target.slot) || exprs.any(is_target) {
                moves.push(Move::Variable(target.slot));
            }
        } else if targets.len() == 1 {
            let text = source.get(target.span.range());
            let position = exprs.position(|expr| source.get(expr.span.range()) == text);
            moves.extend(position.map(Move::Part));
        }
    }
    arguments.moves = moves.into();
}
