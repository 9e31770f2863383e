// A score against something else, with the frontier of the points that nothing beats on both.

import { button, quiet } from "../shared/controls";
import { type Content, element, isGiven } from "../shared/dom";
import { groupBy, unique } from "../shared/lists";
import { type Axis, type ScaledAxis, scaledAxis } from "./axes";
import { type Dot, dotsTrace } from "./dots";
import { type Canvas, figureView, type Mark } from "./figure";
import { distinctLabels } from "./names";
import { type Palette, seriesStyle } from "./palette";
import { LABEL_FONT_SIZE, labelPlacer } from "./placing";
import { plotText, type Trace } from "./plotly";

export type { Axis };

export interface Point extends Mark {
  x: number;
  y: number;
  /** The ends of the interval of `y`. */
  low?: number;
  high?: number;
  /** Whether it stands out, as the subject of the page does. */
  marked?: boolean;
  /** Points that share this name are joined in order of x. */
  line?: string;
}

export interface Scatter {
  title: string;
  /** Says what the chart covers, and what it leaves out. */
  caption: Content;
  source: string;
  /** There is a frontier where both axes say which way is better. */
  x: Axis;
  y: Axis;
  points: Point[];
}

const HEIGHT = 440;
const MARGIN = { l: 68, r: 12, t: 12, b: 62 };
// Among more points than this, only those that stand out have bars.
const MOST_BARS = 150;
const MOST_LABELS = 40;
const NARROW = 450;

/** The points that no other equals on one axis and beats on the other, best on `x` first. */
function frontierOf(points: readonly Point[], x: Axis, y: Axis): Point[] {
  if (!x.better || !y.better) return [];
  const [signX, signY] = [x.better === "higher" ? 1 : -1, y.better === "higher" ? 1 : -1];
  const frontier: Point[] = [];
  const sorted = [...points].sort(
    (one, other) => signX * (other.x - one.x) || signY * (other.y - one.y),
  );
  for (const point of sorted) {
    const last = frontier.at(-1);
    const ties = last && point.x === last.x && point.y === last.y;
    if (!last || ties || signY * (point.y - last.y) > 0) frontier.push(point);
  }
  return frontier;
}

export function scatterChart(scatter: Scatter): HTMLElement {
  const points = [...scatter.points].sort((one, other) => one.x - other.x || one.y - other.y);
  if (!points.length) return element("p", { class: "x-aside" }, "There is nothing to draw.");
  const frontier = frontierOf(points, scatter.x, scatter.y);
  const lines = groupBy(
    points.filter(({ line }) => line),
    ({ line }) => line ?? "",
  );
  const marked = points.filter((point) => point.marked);
  const standing = new Set([...frontier, ...marked]);
  const rest = points.filter((point) => !standing.has(point) && !point.line);
  const crowded = points.length > MOST_BARS;

  const barred = crowded ? [...standing, ...[...lines.values()].flat()] : points;
  const heights = [...points.map(({ y }) => y), ...barred.flatMap(({ low, high }) => [low, high])];
  const x = scaledAxis(
    scatter.x,
    points.map((point) => point.x),
  );
  const y = scaledAxis(scatter.y, heights.filter(isGiven));
  const places = new Map(points.map((point, place) => [point, place]));
  const plotted = (value?: number) => (value === undefined ? undefined : Number(y.plotted(value)));
  const dots = (some: readonly Point[]) =>
    some.map(
      (point): Dot => ({
        ...point,
        x: x.plotted(point.x),
        y: Number(y.plotted(point.y)),
        low: plotted(point.low),
        high: plotted(point.high),
        place: places.get(point) ?? -1,
      }),
    );

  function traces(palette: Palette): Trace[] {
    const faint = {
      along: "y",
      color: palette.muted,
      size: crowded ? 5 : 8,
      bars: !crowded,
    } as const;
    const step = { shape: "hv", width: 1.5, dash: "dot", color: palette.accent };
    const joined = [...lines.values()].map((some, number) => {
      const style = seriesStyle(number, palette);
      const line = { color: style.color, width: 2 };
      return {
        ...dotsTrace(dots(some), { along: "y", size: 7, ...style }),
        mode: "lines+markers",
        line,
      };
    });
    return [
      { ...dotsTrace(dots(rest), faint), opacity: crowded ? 0.4 : 0.55 },
      {
        ...dotsTrace(dots(frontier), { along: "y", color: palette.accent }),
        mode: "lines+markers",
        line: step,
      },
      ...joined,
      dotsTrace(dots(marked), { along: "y", color: palette.warn, size: 13, symbol: "diamond" }),
    ];
  }

  // The best come first, in the key and in the choice of a place for a label.
  const bestFirst = [...frontier].reverse();
  const ends = [...lines].flatMap(([name, some]) =>
    some.slice(-1).map((point) => ({ point, name })),
  );
  const labelled: Labelled[] = [
    ...unique([...marked, ...bestFirst]).map((point) => ({
      point,
      name: point.name,
      number: bestFirst.indexOf(point) + 1,
    })),
    ...ends,
  ];
  return figureView({
    ...scatter,
    height: HEIGHT,
    marks: points,
    key: frontierKey(bestFirst),
    draw: (canvas) => ({
      traces: traces(canvas.palette),
      layout: {
        margin: MARGIN,
        xaxis: { ...x.layout(canvas.width - MARGIN.l), automargin: false },
        yaxis: { ...y.layout(HEIGHT), automargin: false },
        annotations: annotations(labelled.slice(0, MOST_LABELS), points, x, y, canvas),
      },
    }),
  });
}

interface Labelled {
  point: Point;
  name: string;
  /** Its number in the key, which stands in for a name that has no room. */
  number?: number;
}

function annotations(
  labelled: Labelled[],
  points: Point[],
  x: ScaledAxis,
  y: ScaledAxis,
  canvas: Canvas,
) {
  const { palette, alone } = canvas;
  const [width, height] = [canvas.width - MARGIN.l - MARGIN.r, HEIGHT - MARGIN.t - MARGIN.b];
  const spotOf = (point: Point) => ({
    x: x.share(point.x) * width,
    y: (1 - y.share(point.y)) * height,
  });
  const kept = labelled.map(({ point }) => spotOf(point));
  const labels = distinctLabels(
    labelled.map(({ name }) => name),
    Math.min(40, Math.floor(width / 13)),
  );

  const attempt = (named: number) => {
    const place = labelPlacer(
      { x: 0, y: 0, width, height },
      kept,
      points.map(spotOf),
      palette.font,
    );
    return labelled.flatMap(({ point, name, number }, order) => {
      const spot = spotOf(point);
      const fallback = number && !alone ? `${number}` : undefined;
      for (const text of [order < named || !fallback ? labels.get(name) : undefined, fallback]) {
        const placement = text && place(spot, text);
        if (placement) return [{ point, text, ...placement }];
      }
      return [];
    });
  };
  // Names must not crowd out the numbers of the rest.
  const isNarrow = width < NARROW;
  let placed = attempt(isNarrow && labelled.length > 4 ? 1 : labelled.length);
  if (placed.length < labelled.length && !alone) placed = attempt(isNarrow ? 1 : 5);
  return placed.map(({ point, text, direction, distance }) => ({
    ...{ text: plotText(text), x: x.annotated(point.x), y: y.annotated(point.y) },
    ...{ ax: direction.x * distance, ay: direction.y * distance },
    xanchor: ["right", "center", "left"][direction.x + 1],
    yanchor: ["bottom", "middle", "top"][direction.y + 1],
    ...{ arrowhead: 0, arrowwidth: 1, arrowcolor: palette.muted, standoff: 5 },
    font: { size: LABEL_FONT_SIZE },
    bgcolor: palette.surface,
    borderpad: 0,
    opacity: 0.92,
  }));
}

/** Names every point of the frontier in full, however little room the picture has. */
function frontierKey(frontier: Point[]): Content {
  const item = ({ name, detail, open }: Point) =>
    element("li", {}, open ? button(name, open) : name, " ", quiet(detail));
  return (
    frontier.length > 0 &&
    element("ol", { class: "x-frontier", "aria-label": "On the frontier" }, frontier.map(item))
  );
}
