//! The list of scenes.

use std::fmt;
use std::str::FromStr;

/// Declares [`Kind`], so that a scene's name and description are written once.
macro_rules! kinds {
    ($($kind:ident $name:literal $about:literal,)*) => {
        /// Which scene to build.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Kind {
            $(#[doc = $about] $kind,)*
        }

        impl Kind {
            /// Every scene.
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            /// Returns the name that it goes by on a command line.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }

            /// Returns a one-line description.
            pub fn about(self) -> &'static str {
                match self {
                    $(Self::$kind => $about,)*
                }
            }
        }
    };
}

kinds! {
    Discs "discs" "Similar circles that cover about 23% of a square",
    Mixed "mixed" "Circles, rects and rotated rects in equal parts",
    Sizes "sizes" "Sizes on a power law from 1 to 256, so that every octave covers the same area",
    Clusters "clusters" "Sixteen crowds far apart in a world 40,000 wide",
    Corridor "corridor" "Two crossing corridors 20 wide, the worst case for a sweep along one axis",
    Level "level" "90% fixed unit tiles on whole coordinates, 10% movers",
    Bullets "bullets" "99% dense, fast bullets that meet only the 1% of targets",
    Calm "calm" "Like `mixed`, but only 1% move, and the others are free bodies at rest",
    Crowd "crowd" "Like `discs`, but five times as dense",
    Rods "rods" "Rects 4 to 20 long and 0.2 thick, at any angle",
    Walls "walls" "Like `mixed`, among fixed walls up to as long as the world, a quarter of them slanted",
    Erratic "erratic" "Like `mixed`, but each body jumps up to 5 units in a new direction every frame",
    Resting "resting" "Like `mixed`, but a third are free bodies at rest",
    Churn "churn" "Like `mixed`, but every frame a tenth are removed and as many inserted elsewhere",
    Spin "spin" "Rects up to 2 long that spin as they move",
    Teleports "teleports" "Like `mixed`, but every frame a twentieth jump to any place in the world",
    Layers "layers" "Like `mixed`, but four times as dense, on 32 layers that each meet five",
    Polygons "polygons" "Convex polygons of 3 to 8 corners, no two alike, at any angle",
    Capsules "capsules" "Capsules up to 1.6 long, at any angle",
    Agents "agents" "Like `discs`, but each steers for a goal nearby, and then for another at a new speed",
    Jitter "jitter" "Like `mixed`, but each body moves up to 0.02 in a new direction every frame",
    Slow "slow" "Like `discs`, but a tenth as fast",
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kind {
    type Err = UnknownScene;

    fn from_str(name: &str) -> Result<Self, UnknownScene> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name).ok_or_else(|| UnknownScene(name.into()))
    }
}

/// A name that no scene has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownScene(String);

impl fmt::Display for UnknownScene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no scene is named `{}`; choose from", self.0)?;
        // Not `join`: under LTO, LLVM 22 unrolls it and then takes time exponential in the number of scenes.
        Kind::ALL.iter().try_for_each(|kind| write!(f, " {kind}"))
    }
}

impl std::error::Error for UnknownScene {}
