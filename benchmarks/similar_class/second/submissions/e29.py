import numpy as np

def sigmoid(a):
    # INPUT:  a - any size
    # OUTPUT: z - same size
    z = np.ones(np.shape(a)) / (1 + np.exp(-a))
    return z

def sigmoid_backward(grad_z, z):
    Deriv = z - np.square(z)
    return Deriv * grad_z

def linear(X, W, b):
    Bias = np.repeat([b], len(X), axis=0)
    return X @ W + Bias

def linear_backward(grad_out, X, W):
    # augment with a column of ones to get both at once
    Xaug = np.hstack((X, np.ones((len(X), 1))))
    Gaug = Xaug.T @ grad_out
    return grad_out @ W.T, Gaug[:-1, :], Gaug[-1, :]

def softmax(scores):
    Prob = scores.astype(float)
    for r in np.arange(len(Prob)):
        Prob[r, :] = Prob[r, :] - Prob[r, :].max()
    Prob = np.exp(Prob)
    return Prob / (Prob @ np.ones((Prob.shape[1], 1)))

def softmax_cross_entropy(scores, y):
    NumRows, NumCols = scores.shape
    I = np.eye(NumCols)
    Target = I[y]
    RowMax = scores.max(axis=1)
    Shifted = (scores.T - RowMax).T
    Term1 = (Shifted * Target).sum(axis=1)
    Term2 = np.log(np.exp(Shifted).sum(axis=1))
    Loss = np.mean(Term2 - Term1)
    Grad = softmax(scores) - Target
    Grad = Grad / NumRows
    return Loss, Grad

def init_params(n_in, n_hidden, n_out, rng):
    Hi = [np.sqrt(6 / (n_in + n_hidden)), np.sqrt(6 / (n_hidden + n_out))]
    Lo = [-Hi[0], -Hi[1]]
    Net = {'W1': [], 'b1': [], 'W2': [], 'b2': []}
    Net['W1'] = Lo[0] + (Hi[0] - Lo[0]) * rng.random((n_in, n_hidden))
    Net['b1'] = np.zeros(n_hidden)
    Net['W2'] = Lo[1] + (Hi[1] - Lo[1]) * rng.random((n_hidden, n_out))
    Net['b2'] = np.zeros(n_out)
    return Net

def forward(params, X):
    Hidden = sigmoid(linear(X, params['W1'], params['b1']))
    Scores = linear(Hidden, params['W2'], params['b2'])
    return Scores, Hidden

def predict(params, X):
    Scores, Hidden = forward(params, X)
    Labels = np.zeros(len(X), dtype='int')
    for r in np.arange(len(X)):
        Labels[r] = np.argmax(Scores[r, :])
    return Labels

def backward(params, X, y):
    # Step 1 - run network
    Scores, Hidden = forward(params, X)
    # Step 2 - output error
    Loss, Err2 = softmax_cross_entropy(Scores, y)
    # Step 3 - hidden error
    Tmp, dW2, db2 = linear_backward(Err2, Hidden, params['W2'])
    Err1 = Tmp * Hidden * (1 - Hidden)
    Tmp, dW1, db1 = linear_backward(Err1, X, params['W1'])
    # Step 4 - pack
    Grads = dict([('W1', dW1), ('b1', db1), ('W2', dW2), ('b2', db2)])
    return Loss, Grads

def sgd_step(params, grads, lr):
    W1new = params['W1'] - lr * grads['W1']
    b1new = params['b1'] - lr * grads['b1']
    W2new = params['W2'] - lr * grads['W2']
    b2new = params['b2'] - lr * grads['b2']
    return dict([('W1', W1new), ('b1', b1new), ('W2', W2new), ('b2', b2new)])

def train(params, X, y, orders, lr, batch_size):
    Data = np.column_stack((X, y))   # keep labels with their rows
    LossVec = []
    for Epoch in np.arange(np.size(orders, 0)):
        Data = Data[orders[Epoch, :], :]
        Count = 0
        while Count < len(Data):
            Block = Data[Count:Count + batch_size, :]
            Loss, Grads = backward(params, Block[:, :-1], Block[:, -1].astype(int))
            params = sgd_step(params, Grads, lr)
            Count = Count + batch_size
        Scores, Hidden = forward(params, X)
        Loss, Tmp = softmax_cross_entropy(Scores, y)
        LossVec = np.concatenate((LossVec, [Loss]))
    return params, LossVec

def fit_digits(X, y, rng):
    NumNodes = 35; NumEpochs = 50; StepSize = 0.6; BatchSize = 20
    Orders = np.ones((NumEpochs, 1), dtype='int') * np.arange(len(y))
    for Row in Orders:
        rng.shuffle(Row)
    Net, LossVec = train(init_params(64, NumNodes, 10, rng), X, y, Orders, StepSize, BatchSize)
    return Net
