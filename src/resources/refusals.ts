import { ApiError } from "./api-error.ts";

export const badRequest = (message: string) => new ApiError(400, "BadRequest", message);
export const notAllowed = (message: string) => new ApiError(403, "Forbidden", message);
export const expired = (message: string) => new ApiError(410, "Expired", message);
export const tooLarge = (message: string) => new ApiError(413, "RequestEntityTooLarge", message);
export const unsupportedMedia = (message: string) => new ApiError(415, "UnsupportedMediaType", message);
