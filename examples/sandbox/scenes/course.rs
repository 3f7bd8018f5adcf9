//! A Tiled map as something to play.

use std::error::Error;

use jostle::{Body, ShapeView, Vec2};
use jostle_tiled::{Choice, Map, Piece, Source};

pub const GROUND: u64 = 1;
pub const COIN: u64 = 2;
pub const PLAYER: u64 = 4;
pub const HITBOX: u64 = 8;

/// What the name or class of the player's starting place may contain, the best word first.
const START_WORDS: [&str; 4] = ["player", "hero", "spawn", "start"];

#[derive(Clone)]
pub struct Course {
    pub(super) bodies: Vec<Body>,
    pub(super) start: Option<Vec2>,
    /// The player's height, by which every speed goes too.
    pub(super) unit: f32,
    pub(super) top_down: bool,
    notes: Vec<String>,
}

impl Course {
    pub fn sample_map() -> Result<Map, jostle_tiled::Error> {
        Map::load_with("cave.tmx", |_| Ok(include_bytes!("../../level/maps/cave.tmx").into()))
    }

    pub fn new(map: &Map, choice: &Choice, top_down: bool) -> Result<Self, Box<dyn Error>> {
        let level = map.level(&choice.clone().with_grids(true))?;
        let mut notes = level.notes().to_vec();
        // The start may be in a layer that is not solid.
        let everything = map.level(&Choice::new())?;
        let start = START_WORDS.iter().find_map(|word| everything.pieces().iter().find(|piece| is_called(piece, word)));
        let is_start =
            |piece: &Piece| start.is_some_and(|at| (at.layer(), at.source()) == (piece.layer(), piece.source()));
        // A coin that is drawn as a tile needs a body of its own, to be taken on its own.
        let separate = map.level(choice)?;
        let coins = separate.pieces().iter().filter(|piece| piece.class() == "coin");
        let pieces = level.pieces().iter().filter(|piece| piece.class() != "coin").chain(coins);
        let bodies: Vec<_> = pieces.filter(|piece| !is_start(piece)).map(body).collect();
        if bodies.iter().all(Body::is_sensor) {
            notes.push("nothing in the map is solid; choose layers with --layer or --whole-tiles".into());
            return Err(notes.join("\n").into());
        }
        if start.is_none() {
            notes.push(format!("no object is called {}, so the player starts in the middle", START_WORDS.join(" or ")));
        }
        let start = start.and_then(|piece| piece.body().shape().bounds(piece.body().pose()));
        let unit = start.map_or(0.0, |start| start.size().min_element()).max(map.tile_size().y);
        Ok(Self { bodies, start: start.map(|start| start.center()), unit, top_down, notes })
    }

    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

fn is_called(piece: &Piece, word: &str) -> bool {
    let is_object = matches!(piece.source(), Source::Object { .. });
    is_object && [piece.name(), piece.class()].iter().any(|text| text.to_lowercase().contains(word))
}

fn body(piece: &Piece) -> Body {
    let body = piece.body().clone();
    match piece.class() {
        "coin" => body.sensor().with_layers(COIN, HITBOX),
        "one-way" => {
            // The direction turns with the body, and it should point up on screen.
            let turn = body.pose().rotation();
            body.with_one_way([-turn.y, -turn.x])
        }
        // A point marks a place, and is nothing to trip over.
        _ if body.shape().view() == ShapeView::Point => body.sensor(),
        _ => body,
    }
}
