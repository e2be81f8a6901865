//! Runs that take another's net: to begin from, carried over to their own rules, or to exploit.

use agoge_engine::{GameKind, GameType, Variant, with_rules};
use agoge_net::StoredNet;
use agoge_net::features::{Encoder, Inheritance};
use agoge_store::{NetFile, Origin, Run};
use anyhow::{Context, Result};

use crate::refuse;
use crate::train::HeldRun;

pub(crate) fn inheritance(parent: &Variant, child: &Variant) -> Inheritance {
    let meanings = |variant: &Variant| with_rules!(variant, |rules| Encoder::new(rules).meanings());
    meanings(child).inheritance(&meanings(parent))
}

/// A run's newest net, which must be a sparse one, with the feature set that [`inheritance`] expects.
pub(crate) fn newest(parent: &Run) -> Result<NetFile> {
    let NetFile { experience, net } = parent.nets().read(parent.newest_net_number()?)?;
    if !matches!(net, StoredNet::Sparse(..)) {
        refuse!(
            "{} has a residual net, and only a sparse one can be carried over",
            parent.path().display()
        );
    }
    Ok(NetFile { experience, net: with_rules!(parent.variant(), |rules| net.upgraded(rules)) })
}

pub(crate) fn carried(net: &StoredNet, inheritance: &Inheritance) -> Result<StoredNet> {
    let StoredNet::Sparse(_, net) = net else { refuse!("only a sparse net can be carried over") };
    Ok(StoredNet::Sparse(
        inheritance.features,
        net.carried(inheritance).context("the parent's net does not fit its rules")?,
    ))
}

/// Refuses a run that cannot be a parent. Gives the number of different starts that it can give.
pub fn check(parent: &Run) -> Result<usize> {
    newest(parent)?;
    Ok(parents(parent)?.len().max(1))
}

/// The parent's replicates that have been trained, if it has several.
fn parents(parent: &Run) -> Result<Vec<Run>> {
    let mut all = if parent.replicate_count() > 1 { parent.replicates()? } else { Vec::new() };
    all.retain(|replicate| replicate.newest_net_number().is_ok());
    Ok(all)
}

/// Gives a new run the parent's net to begin from. A warm start inherits its parent's bias, so each
/// replicate begins from another of the parent's. A run that began from these rules goes on as it is.
pub fn start(held: &HeldRun, parent: &Run) -> Result<()> {
    let (run, path) = (&held.run, held.run.path().display());
    let origin = Origin {
        variant: parent.variant().name.clone(),
        rules_hash: format!("{:016x}", parent.variant().hash()),
        games: parent.games_learned()?,
    };
    if run.has_begun()? {
        if run.origin()?.is_none_or(|old| old.rules_hash != origin.rules_hash) {
            refuse!(
                "{path} did not begin from that run: give the warm start a run of its own, with --out"
            );
        }
        return Ok(());
    } else if held.settings.resnet().is_some() {
        refuse!("--from is for the sparse net");
    }
    let (children, others) = (run.replicates()?, parents(parent)?);
    let sources: Vec<&Run> =
        if children.len() == 1 { vec![parent] } else { others.iter().collect() };
    if sources.len() < children.len() {
        refuse!(
            "{path} has {} replicates, and the parent too few to start each from its own",
            children.len()
        );
    }
    let inheritance = inheritance(parent.variant(), run.variant());
    for (child, source) in children.iter().zip(sources) {
        let NetFile { experience, net } = newest(source)?;
        child.write_warm_start(
            &NetFile { experience, net: carried(&net, &inheritance)? },
            &origin,
        )?;
    }
    Ok(())
}

pub(crate) fn can_be_exploited(game_type: GameType) -> bool {
    matches!(game_type.kind, GameKind::Fog | GameKind::Ranks)
}

/// The net that an exploiter of these rules is to play against.
pub fn opponent(target: &Run, variant: &Variant) -> Result<NetFile> {
    let game_type = variant.definition().game_type();
    if !can_be_exploited(game_type) {
        refuse!(
            "--against is for games with hidden ranks or in the plain fog, and `{}` is played {}",
            variant.name,
            game_type.setting
        );
    } else if target.variant().hash() != variant.hash() {
        refuse!("{} plays other rules than `{}`", target.path().display(), variant.name);
    }
    newest(target)
}

/// Makes a new run an exploiter. One that began against this net goes on as it is.
pub fn set_against(held: &HeldRun, opponent: &NetFile) -> Result<()> {
    let run = &held.run;
    if !run.has_begun()? {
        run.write_opponent(opponent)?;
    } else if run.opponent()?.is_none_or(|old| old.experience != opponent.experience) {
        refuse!(
            "{} did not begin against that net: give the exploiter a run of its own, with --out",
            run.path().display()
        );
    }
    Ok(())
}
