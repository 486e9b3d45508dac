import { mapValues } from "../support/json.ts";
import type { Schema } from "./schema.ts";
import { DEFAULT_SETTINGS } from "./settings.ts";

const { listItemsMax } = DEFAULT_SETTINGS;

/** The schema for an installation whose lists may hold `limit` values. */
export function withListLimit(schema: Schema, limit: number, isInLists = false): Schema {
  const { properties, items, additionalProperties, maximum, maxItems } = schema;
  return {
    ...schema,
    ...(isInLists && maximum === listItemsMax && { maximum: limit }),
    ...(isInLists && maxItems === listItemsMax && { maxItems: limit }),
    ...(items && { items: withListLimit(items, limit, isInLists) }),
    ...(additionalProperties && {
      additionalProperties: withListLimit(additionalProperties, limit, isInLists),
    }),
    ...(properties && {
      properties: mapValues(properties, (field, name) =>
        withListLimit(field, limit, isInLists || name === "lists"),
      ),
    }),
  };
}
