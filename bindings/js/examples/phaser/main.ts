// Fish: eat the smaller ones, and keep clear of the larger. The colliders are fitted to the sprite
// sheet when it loads, and follow each sprite's frame, flip, turn and scale.

import { type Body, outline, type Shape, World } from "graze2d";
import { fitSheet, init } from "graze2d/fit";
import Phaser from "phaser";

type Sprite = Phaser.GameObjects.Sprite;

const [WIDTH, HEIGHT] = [800, 600];
const FRAMES = { frameWidth: 64, frameHeight: 48 };
const [HERO, OTHERS] = [1, 2];

/** The pixels of a texture that Phaser has loaded. */
function pixelsOf(texture: Phaser.Textures.Texture): ImageData {
  const image = texture.getSourceImage() as HTMLImageElement;
  const context = new OffscreenCanvas(image.width, image.height).getContext(
    "2d",
  ) as OffscreenCanvasRenderingContext2D;
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height);
}

class Pond extends Phaser.Scene {
  world = new World<Sprite>();
  shapes: Shape[] = [];
  eaten = 0;
  hero!: Body<Sprite>;
  cursors!: Phaser.Types.Input.Keyboard.CursorKeys;
  lines!: Phaser.GameObjects.Graphics;
  label!: Phaser.GameObjects.Text;

  preload(): void {
    this.load.spritesheet("fish", new URL("fish.png", import.meta.url).href, FRAMES);
  }

  create(): void {
    // A shape's origin is the middle of its frame, as a sprite's is.
    this.shapes = fitSheet(pixelsOf(this.textures.get("fish")), FRAMES).map((fit) => fit.shape);
    for (const [key, start] of [
      ["hero", 0],
      ["other", 4],
    ] as const) {
      this.anims.create({
        key,
        frames: this.anims.generateFrameNumbers("fish", { start, end: start + 3 }),
        frameRate: 8,
        repeat: -1,
      });
    }
    this.lines = this.add.graphics().setDepth(1);
    this.label = this.add.text(16, 12, "", { font: "18px sans-serif", lineSpacing: 4 }).setDepth(2);
    const keyboard = this.input.keyboard as Phaser.Input.Keyboard.KeyboardPlugin;
    this.cursors = keyboard.createCursorKeys();
    keyboard.on("keydown-C", () => this.lines.setVisible(!this.lines.visible));
    keyboard.on("keydown-ENTER", () => {
      if (!this.hero.exists) this.start();
    });
    this.time.addEvent({
      delay: 700,
      loop: true,
      callback: () => {
        this.addOther();
      },
    });
    this.start();
  }

  start(): void {
    for (const fish of this.world) this.removeFish(fish);
    this.eaten = 0;
    this.hero = this.addFish(this.add.sprite(WIDTH / 2, HEIGHT / 2, "fish").play("hero"), HERO, OTHERS);
  }

  addOther(): void {
    const [fromRight, isLarge] = [Math.random() < 0.5, Math.random() < 0.3];
    const sprite = this.add
      .sprite(fromRight ? WIDTH + 150 : -150, Phaser.Math.Between(60, HEIGHT - 40), "fish")
      .play("other");
    sprite
      .setFlipX(fromRight)
      .setScale(
        this.hero.data.scale *
          (isLarge ? Phaser.Math.FloatBetween(1.5, 2.4) : Phaser.Math.FloatBetween(0.45, 0.8)),
      );
    sprite.setData({ speed: Phaser.Math.FloatBetween(0.06, 0.14), phase: 7 * Math.random() });
    this.addFish(sprite, OTHERS, HERO);
  }

  addFish(sprite: Sprite, layers: number, mask: number): Body<Sprite> {
    return this.world.insert(this.shapes[Number(sprite.frame.name)], {
      at: sprite,
      layers,
      mask,
      data: sprite,
    });
  }

  removeFish(fish: Body<Sprite>): void {
    fish.data.destroy();
    this.world.remove(fish);
  }

  /** Moves a sprite, and makes it face the way that it goes. */
  swim(sprite: Sprite, x: number, y: number): void {
    if (x !== 0) sprite.setFlipX(x < 0);
    const tilt = Math.atan2(y, Math.abs(x)) * (sprite.flipX ? -0.7 : 0.7);
    sprite
      .setPosition(sprite.x + x, sprite.y + y)
      .setRotation(Phaser.Math.Linear(sprite.rotation, tilt, 0.2));
  }

  override update(time: number, delta: number): void {
    const { left, right, up, down } = this.cursors;
    const hero = this.hero.data;
    for (const fish of this.world) {
      const sprite = fish.data;
      if (sprite === hero) {
        this.swim(
          hero,
          0.25 * delta * (Number(right.isDown) - Number(left.isDown)),
          0.25 * delta * (Number(down.isDown) - Number(up.isDown)),
        );
        hero.setPosition(Phaser.Math.Clamp(hero.x, 0, WIDTH), Phaser.Math.Clamp(hero.y, 0, HEIGHT));
      } else {
        const { speed, phase } = sprite.data.values as { speed: number; phase: number };
        this.swim(
          sprite,
          delta * (sprite.flipX ? -speed : speed),
          delta * speed * 0.8 * Math.sin(phase + time / 700),
        );
        sprite.setTint(sprite.scale > hero.scale ? 0xff8080 : 0xa0ffd0);
      }

      // The body follows the sprite. Phaser's `rotation` is in radians; its `angle` is not.
      fish.shape = this.shapes[Number(sprite.frame.name)];
      fish.flip = sprite.flipX;
      fish.scale = sprite.scale;
      fish.moveTo(sprite).turnTo(sprite.rotation);
      if (Math.abs(sprite.x - WIDTH / 2) > WIDTH / 2 + 200) this.removeFish(fish);
    }

    for (const { phase, a, b } of this.world.step()) {
      if (phase !== "begin" || !a.exists || !b.exists) continue;
      const smaller = a.data.scale < b.data.scale ? a : b;
      this.removeFish(smaller);
      if (smaller !== this.hero) hero.setScale(Math.min(1 + 0.04 * ++this.eaten, 2));
    }

    this.lines.clear().lineStyle(1, 0xffffff);
    for (const { from, to } of outline(this.world)) this.lines.lineBetween(from.x, from.y, to.x, to.y);
    const hint = this.hero.exists
      ? "Arrows swim. Eat green, and flee red. C hides the colliders."
      : "You were eaten. Press Enter to play again.";
    this.label.setText(`Fish eaten: ${this.eaten}\n${hint}`);
  }
}

await init();
export const pond = new Pond();
new Phaser.Game({
  width: WIDTH,
  height: HEIGHT,
  backgroundColor: "#0b3550",
  scene: pond,
  scale: { mode: Phaser.Scale.FIT, autoCenter: Phaser.Scale.CENTER_BOTH },
  banner: false,
  audio: { noAudio: true },
});
