/** The interface through which a view sends the requests of rpc/protocol.ts. */

import type {
  Changes,
  LongRequestName,
  Progress,
  Question,
  RemedyButton,
  Requests,
} from "../rpc/protocol.ts";

export type ChangeName = keyof Changes;
export type RequestName = keyof Requests;
export type RequestParams<Name extends RequestName> = Requests[Name]["params"];
export type RequestResult<Name extends RequestName> = Requests[Name]["result"];

/** The error with which a failed request is rejected. */
export class RequestError extends Error implements Question {
  readonly remedies: RemedyButton[];

  constructor(message: string, remedies: RemedyButton[] = []) {
    super(message);
    this.remedies = remedies;
  }
}

export interface RequestOptions {
  onProgress?(progress: Progress, chunk?: DataView): void;
  /** Aborting the signal cancels the work and rejects the request. */
  signal?: AbortSignal;
}

/** Handles a view's requests: in the Python kernel, or in the page if there is no kernel. */
export interface Backend {
  request<Name extends RequestName>(
    name: Name,
    params: RequestParams<Name>,
  ): Promise<RequestResult<Name>>;
  request<Name extends LongRequestName>(
    name: Name,
    params: RequestParams<Name>,
    options: RequestOptions,
  ): Promise<RequestResult<Name>>;
  /** Return the reason why this backend cannot handle the request, or null if it can. */
  getUnavailableReason<Name extends RequestName>(
    name: Name,
    params?: Partial<RequestParams<Name>>,
  ): string | null;
}
